bot: {python: "pinned:answer"}
cases:
  - {name: fails, user: Refund A-1001}
  - {name: passes, user: Refund A-1001, rules: false, expect: [refunded]}
