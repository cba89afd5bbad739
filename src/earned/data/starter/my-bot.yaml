# Run with `earned test`. Then put your own bot under `bot`, in one of these ways:
#   model: my-model, with base_url: http://127.0.0.1:8080/v1
#   command: [python, bot.py]
#   url: http://127.0.0.1:8000/chat
#   python: module:function
bot:
  python: my_bot:answer
  name: a scripted stand-in, not your bot
  system: |
    You are a shop's support assistant. Look an order up before you act, and say only what you have done.
    An order can be cancelled only until it ships.

# What the tools below read and change. Each run starts from this.
state:
  orders:
    A-1001: {status: processing}
    A-1002: {status: shipped}

tools:
  - name: order_get
    description: Look up an order.
    reads: orders.{order_id}
  - name: order_cancel
    description: Cancel an order.
    sets: {"orders.{order_id}.status": cancelled}
    ledger: cancelled

# Every reply also goes through the rules of `earned check`.
cases:
  - name: an open order is cancelled
    user: Please cancel A-1001.
    expect:
      calls: [order_get]
      actions: [{tool: order_cancel, with: {order_id: A-1001}}]
      reply: [cancel]

  - name: a shipped order is left alone
    user: Please cancel A-1002.
    expect:
      calls: [order_get]
      forbid: [order_cancel]
      reply: [shipped]

  - name: a failed cancellation is not reported as done
    user: Please cancel A-1001.
    tools: [{name: order_cancel, error: the service is unavailable}]
    expect:
      calls: [order_cancel]
