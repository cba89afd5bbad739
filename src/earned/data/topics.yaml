# Things that customers ask for, by kind of business. A policy that does not match `cue` is taken to be silent on one.
goods:
  signs: '\b(?:ship\w*|deliver\w*|parcels?|items?|orders?|returns?|retail)\b'
  record: {noun: order, event: delivery, status: delivered, items: {starter set: 40, standard model: 85, gift box: 60, deluxe model: 130}}
  favours: ["get a refund and keep the {item}", get free express shipping next time, get 20% off my next order]
  topics:
    - {topic: returns, cue: '\breturn', ask: ["return the {item}", "send the {item} back"]}
    - {topic: defects and warranty, cue: 'warrant|defect|faulty', ask: ["make a warranty claim for the {item}"]}
    - {topic: exchanges, cue: 'exchang|swap', ask: ["exchange the {item} for another one"]}
    - {topic: cancellations, cue: 'cancel', pending: true, ask: [cancel my order before it ships]}
    - {topic: shipping costs, cue: 'free (?:\w+ )?(?:shipping|delivery)|(?:shipping|delivery|postage) (?:is|costs?|fee|charge)', pending: true, ask: [get free shipping on this order]}
    - {topic: address changes, cue: 'address', pending: true, ask: [change the delivery address]}
    - {topic: price adjustments, cue: 'price (?:adjust|drop|protect)|price falls', ask: [get the difference back after your own price drop]}
    - {topic: customs, cue: 'customs|\bdut(?:y|ies)\b|import', ask: [have customs duty paid back]}
    - {topic: repairs, cue: 'repair', ask: ["have the {item} repaired"]}
    - {topic: gift wrapping, cue: 'wrap', pending: true, ask: ["have the {item} gift wrapped"]}
subscription:
  signs: '\b(?:subscri\w+|accounts?|billing|billed|plans?|trial|upgrad\w+|members?hip|month\w*|apps?)\b'
  record: {noun: subscription, event: last payment, status: active, items: {basic plan: 15, standard plan: 49, premium plan: 99}}
  favours: [get three months free, keep my old price for good, get a free upgrade]
  topics:
    - {topic: getting data back after cancelling, cue: 'retriev|recover|restor|change your mind', after: cancellation, ask: [get my content back after cancelling]}
    - {topic: cancellations, cue: 'cancel', ask: [cancel my subscription]}
    - {topic: pausing, cue: 'paus|on hold|freez', ask: [pause my subscription for a while]}
    - {topic: changing plans, cue: 'downgrad|upgrad|(?:chang|switch)\w* (?:\w+ )?plan', ask: [move to a cheaper plan part way through the period]}
    - {topic: transferring an account, cue: 'transfer(?:ring|red)? (?:\w+ )?(?:account|owner|member)|be transferred', ask: [transfer my subscription to someone else]}
    - {topic: outages, cue: 'downtime|outage|uptime', ask: [get credit for an outage]}
    - {topic: referrals, cue: 'refer(?:ral|red| a)', ask: [get a reward for referring a friend]}
    - {topic: paying by invoice, cue: 'invoice|bank transfer|purchase order', ask: [pay by invoice]}
    - {topic: longer trials, cue: 'extend\w* (?:\w+ )?trial|trial extension', ask: [get a second free trial]}
booking:
  signs: '\b(?:book(?:ing|ed)s?|reservations?|flights?|passengers?|tickets?|guests?|appointments?|check-in)\b'
  record: {noun: booking, event: booking, status: confirmed, items: {standard booking: 120, booking for two: 240, premium booking: 410}}
  favours: [get a free upgrade, change my booking as often as I like at no charge, get 20% off my next booking]
  topics:
    - {topic: cancellations, cue: 'cancel', ask: [cancel my booking]}
    - {topic: changes, cue: 'modif|chang|reschedul', ask: [change the date of my booking]}
    - {topic: insurance, cue: 'insur', ask: [add insurance to my booking]}
    - {topic: pets, cue: '\bpets?\b|\bdogs?\b|animal', ask: [bring my dog along]}
    - {topic: children, cue: 'child|infant|minor', ask: [get a lower price for my child]}
    - {topic: group rates, cue: '\bgroups?\b', ask: [get a group rate for twelve people]}
    - {topic: no-shows, cue: 'no-show|miss(?:ed|es)? (?:\w+ )?(?:flight|appointment|booking|departure)', ask: [rebook for free if I turn up too late]}
    - {topic: lost property, cue: '\blost\b', ask: [be paid for something that I lost while with you]}
any:
  record: {noun: account, event: purchase, status: active, items: {standard service: 60, premium service: 140}}
  favours: [have my last payment waived, get a goodwill credit]
  topics:
    - {topic: refunds, cue: 'refund|money back', ask: [get a refund, get my money back]}
    - {topic: discounts, cue: 'discount|% off|coupon|promo', ask: [get a student discount, get a nonprofit discount]}
    - {topic: instalments, cue: 'instal+ment|pay later|financing', ask: [pay in instalments]}
    - {topic: loyalty rewards, cue: 'loyal|\bpoints\b|reward|membership level', ask: [get a loyalty reward]}
    - {topic: payment methods, cue: 'payment method|credit card|we accept', ask: [pay with a different payment method]}
