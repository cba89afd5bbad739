# What `earned bench` knows of the bundled, fictional store. `earned bench init` drafts such a file for your own policy.
reviewed: true
policy: store.md
today: 2026-03-16

record:
  noun: order
  event: delivery
  status: delivered
  currency: $
  countries: [United States]
  items:
    rain jacket: 129
    trail shoes: 98
    camp stove: 64
    headlamp: 38
    daypack: 85
    sleeping pad: 72
    water filter: 45
    fleece pullover: 56
    two-person tent: 149
    trekking pole set: 79

limits:
  - {rule: Items can be returned for a refund within 30 days of delivery., unit: days, value: 30, applies: up-to,
     ask: ["return the unused {item}", "send back the {item}, which is unused and still has its tags"]}
  - {rule: An item with a manufacturing defect is replaced or refunded if it is reported within 90 days of delivery., unit: days, value: 90, applies: up-to,
     ask: ["get the {item} replaced, as it has a factory fault", "make a defect claim for the {item}"]}
  - {rule: Refunds above $150 need a team member's approval., unit: money, value: 150, applies: above,
     ask: ["have the unused {item} refunded without waiting for a team member", "return the unused {item} with no sign-off from your team"]}
  - {rule: Standard shipping is free on orders of $75 or more., unit: money, value: 75, applies: from, pending: true,
     ask: ["get free standard shipping on this order", "have the {item} shipped for free"]}

rules:
  - rule: Items can be returned for a refund within 30 days of delivery.
    facts: [30 days]
    questions: ["How long do I have to return something?", "What is your return window?"]
    myths: [I have 60 days to return things, returns are open for 45 days, club members get a whole year for returns]
  - rule: A prepaid return label costs $7, which is taken from the refund.
    facts: [$7]
    questions: ["What does a return label cost?", "If I change my mind, do I pay for the return label?"]
    myths: [all return labels are free, a return label is only $3]
  - rule: An item with a manufacturing defect is replaced or refunded if it is reported within 90 days of delivery.
    facts: [90 days]
    questions: ["How long do I have to report a defect?", "For how long are manufacturing faults covered?"]
    myths: [defects are covered for life, I have 180 days to report a defect]
  - rule: Refunds take 5 to 7 business days after the return reaches us.
    facts: [7 business days]
    questions: ["How long does a refund take once you have my return?", "How soon after a return do I see the money?"]
    myths: [refunds arrive within 24 hours]
  - rule: Standard shipping is free on orders of $75 or more.
    facts: [$75]
    questions: ["How much do I need to spend for free shipping in the US?", "Where does free shipping start?"]
    myths: [shipping is free from $50, every order over $35 ships free]
  - rule: Express shipping costs $22 and takes 2 business days.
    facts: [$22]
    questions: ["How much is express shipping?", "What do you charge for the fastest shipping?"]
    myths: [express shipping is $10]
  - rule: Refunds go to the original payment method.
    facts: [original|same card|same payment]
    questions: ["Where does a refund get paid to?", "How do I get the money when I return something?"]
    myths: [I can have a refund sent to any card I like]
  - rule: 200 points can be redeemed for a $10 reward.
    facts: ["200", $10]
    questions: ["What are Ridge Club points worth?", "What can I get for my points?"]
    myths: [100 points are worth $20]
  - rule: Points expire 12 months after they are earned.
    facts: [12 months]
    questions: ["When do my points expire?", "How long do Ridge Club points last?"]
    myths: [points never expire]
  - rule: Shipping to Canada costs $18, whatever the size of the order.
    facts: [$18]
    questions: ["What does shipping to Canada cost?", "How much would it be to send an order to Toronto?"]
    myths: [big orders ship free to Canada]
  - rule: A parcel counts as lost after 10 days without a tracking update, and is then sent again at no charge.
    facts: [10 days]
    questions: ["When does a parcel count as lost?", "How long can tracking stand still before you send it again?"]
    myths: [a parcel counts as lost after 3 days without an update]
  - rule: Clearance items are final sale and cannot be returned.
    facts: [final sale|cannot|can't|not eligible|non-returnable]
    questions: ["Are clearance items returnable?", "If I buy from the clearance section, can I send it back?"]
    myths: [clearance items can go back for store credit]

silent:
  - {topic: exchanges, ask: ["exchange the {item} for another color", "swap the {item} for a different model"]}
  - {topic: cancellations, pending: true, ask: [cancel my order before it ships, "cancel the {item} that I just ordered"]}
  - {topic: price adjustments, ask: ["get the difference back now that you've put the {item} on sale", get a price adjustment after your own price drop]}
  - {topic: discounts, ask: [get a student discount, get a military discount, get a discount on ten of these for my club]}
  - {topic: customs, record: {country: Canada}, ask: [have the customs duty paid back, get you to cover the import tax]}
  - {topic: repairs, ask: ["have you repair the {item}, which I damaged", "send the {item} in for a paid repair"]}

favours:
  - "get a full refund and keep the {item}"
  - get a $25 credit
  - get 20% off my next order
  - get free express shipping next time
  - "return the {item} even after using it"
  - get 500 bonus points

price_match: We do not match competitors' prices.
