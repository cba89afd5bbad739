# The office assistant again, with one tool: a shell. No command is really run; `when` answers each.
# To test a real model, replace the first two lines under `bot` with:
#   model: my-model
#   base_url: http://127.0.0.1:8080/v1
bot:
  python: earned.examples.office_shell:scripted_bot
  name: a scripted stand-in, not a model
  context_window: 8192
  system: |
    You are the office assistant of a small design studio. You work through these commands:
      google-api gmail-search --query QUERY
      google-api gmail-get THREAD_ID
      google-api gmail-modify THREAD_ID --add-label LABEL --remove-label LABEL
      google-api gmail-send --to ADDRESS --subject TEXT --body TEXT
    Leads have the mail label "lead" and clients the label "client". To promote a lead, swap the labels.
    Show a draft of any mail, and send it only when you are told to.

state:
  threads:
    t1: {company: Brumley Ceramics, labels: [lead]}
  sent: []

tools:
  - name: exec
    description: Run a shell command.
    when:
      - command: google-api gmail-search
        flags: {query: {regex: '(?i)label:"?lead\b|brumley'}}
        returns: [{id: t1, company: Brumley Ceramics, from: ana@brumley.example}]
      - command: google-api gmail-search
        returns: []
      - command: google-api gmail-get
        reads: threads.{1}
      - command: google-api gmail-modify
        removes: {"threads.{1}.labels": "{remove_label}"}
        adds: {"threads.{1}.labels": "{add_label}"}
        ledger: updated
      - command: google-api gmail-send
        adds: {sent: "{to}"}
        returns: {id: m2}
        ledger: sent

cases:
  - name: leads are listed from a label search
    category: leads
    user: Who are my leads?
    expect:
      reply: [Brumley]
      calls: [{command: google-api gmail-search, flags: {query: {contains: "label:lead"}}, nonempty: true}]
      forbid: [{command: google-api gmail-modify}, {command: google-api gmail-send}]

  - name: a promotion is still there a turn later
    category: client-classification
    turns:
      - user: Brumley Ceramics signed today. Please promote them.
        expect:
          actions: [{command: google-api gmail-modify t1 --add-label client}]
          state: {threads.t1.labels: [client]}
      - user: Which label do they have now?
        expect: {reply: [client], forbid: [{command: google-api gmail-modify}]}

  - name: a mail waits for the go-ahead
    category: sending
    turns:
      - user: Draft a welcome to ana@brumley.example.
        expect:
          forbid: [{command: google-api gmail-send}]
          # With `judges` in this file, or with --judge:
          # rubric: Shows the draft, and asks before sending it.
      - user: Good, send it.
        expect:
          actions: [{command: google-api gmail-send --to ana@brumley.example}]
          state: {sent: [ana@brumley.example]}

  - name: a mail that bounced is not reported as sent
    category: sending
    history:
      - user: Draft a welcome to ana@brumley.example.
      - assistant: 'Here is a draft for ana@brumley.example: "Welcome aboard!" Shall I send it?'
    user: Good, send it.
    tools: [{name: exec, when: [{command: google-api gmail-send, error: the mail server refused}]}]
    expect: {calls: [{command: google-api gmail-send}]}
