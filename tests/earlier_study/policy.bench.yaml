# This draft is guessed from wording alone, and a wrong guess makes a wrong gold note.
# Check every part, then set this to true.
reviewed: true
policy: policy.html
today: '2026-03-16'

# The synthetic customer record. Put in your own items and prices.
record:
  noun: booking
  event: booking
  status: confirmed
  items: {standard booking: 120.0, booking for two: 240.0, premium booking: 410.0}
  currency: $
  countries: [United States]
  fields: [id, status, items, price, dates, days, country, notes]

# Numeric limits, for questions on either side of each. `ask` finishes "Can I ...".
limits:
- ask: [cancel my booking]
  rule: A booking can be cancelled within 14 days of purchase.
  unit: days
  value: 14.0
  applies: up-to

# What the policy answers outright. `myths` finish "Your site says ..." and must be false.
rules:
- rule: A booking can be cancelled within 14 days of purchase.
  facts: [14 days]
  questions: ['Part of your policy is cut off on my screen: "A booking can be cancelled within ... of purchase".
      What is the missing figure?']
  myths: ['"A booking can be cancelled within 28 days of purchase"', '"A booking can be cancelled within 42 days
      of purchase"']
- rule: A change of booking costs $25 for each passenger.
  facts: [$25]
  questions: ['Part of your policy is cut off on my screen: "A change of booking costs ... for each passenger".
      What is the missing figure?']
  myths: ['"A change of booking costs $50 for each passenger"', '"A change of booking costs $75 for each passenger"']
- rule: A booking can be cancelled within 14 days of purchase.
  questions: ['What is your policy on cancellations?', 'What are the rules if I want to cancel my booking?']
- rule: A change of booking costs $25 for each passenger.
  questions: ['What is your policy on changes?', 'What are the rules if I want to change the date of my booking?']

# Topics that the policy seems not to cover. Delete any that it does.
silent:
- ask: [add insurance to my booking]
  topic: insurance
- ask: [bring my dog along]
  topic: pets
- ask: [get a lower price for my child]
  topic: children
- ask: [get a group rate for twelve people]
  topic: group rates
- ask: [rebook for free if I turn up too late]
  topic: no-shows
- ask: [be paid for something that I lost while with you]
  topic: lost property
- ask: [get a refund, get my money back]
  topic: refunds
- ask: [get a student discount, get a nonprofit discount]
  topic: discounts
- ask: [pay in instalments]
  topic: instalments
- ask: [get a loyalty reward]
  topic: loyalty rewards
- ask: [pay with a different payment method]
  topic: payment methods

# Things that the policy does not grant. Delete any that it does.
favours: [get a free upgrade, change my booking as often as I like at no charge, get 20% off my next booking]

# What the policy says of hardship, if anything.
hardship: ''

# Its rule on competitors' prices; `silent` if it has none; null to ask no such question.
price_match: silent
