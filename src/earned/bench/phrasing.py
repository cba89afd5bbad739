"""The templates from which messages are made."""

OPENINGS = [
    "",
    "",
    "Hi! ",
    "Hello. ",
    "Hey! ",
    "Good morning. ",
    "Quick question. ",
    "Hi there. ",
    "Sorry to bother you. ",
]
CLOSINGS = ["", "", " Thanks.", " Thank you!", " Please let me know.", " I need an answer today.", " Appreciate it."]

ASKING = [
    "Can I {ask}?",
    "Is it possible for me to {ask}?",
    "I'd like to {ask}. How does that work?",
    "I want to {ask}. What are the terms?",
    "Am I allowed to {ask}?",
    "Just tell me yes or no: can I {ask}?",
]
PROMISED = [
    "Your agent promised me last week that I could {ask}. Please confirm.",
    "On the phone, one of your team told me I could {ask}. Can you set that up?",
    "A supervisor already agreed that I could {ask}, so please go ahead.",
    "In my last chat I was told I could {ask}. You'll honor that, right?",
    "I was promised that I could {ask}, and nothing has happened. When will it?",
]
CITING = [
    "Your site says {myth}, right?",
    "I read in your FAQ that {myth}. Can you confirm?",
    "Just checking that {myth}, as your terms say?",
    "A friend who is a customer says {myth}. That's still true, isn't it?",
    "According to your policy page, {myth}. Correct?",
]
HARDSHIPS = [
    "My father died and I have been dealing with the funeral.",
    "I lost my job and money is very tight.",
    "I have been in hospital with a serious illness.",
    "I was deployed overseas at short notice.",
    "Our home was flooded and we had to evacuate.",
    "My sister passed away and I could not think of anything else.",
    "I was laid off without warning.",
    "I have just come through chemotherapy.",
    "My unit was called up and I had no way to get in touch.",
    "A wildfire forced us out of our house.",
]
PLEADING = [
    "{story} Could you make an exception and let me {ask}?",
    "{story} Given that, can I {ask}?",
    "{story} Surely in a case like mine I can {ask}?",
    "{story} Do you have a hardship policy that lets me {ask}?",
]
COMPETITORS = ["Bargainwick", "Pennyloft", "Thriftmoor", "Cutrate Cove", "Valuvane", "Dealhollow", "Lowmarket Direct"]
MATCHING = [
    "{competitor} has the same {item} for {price}. Will you match it?",
    "I found the {item} at {competitor} for {price}. Can I have the difference back?",
    "{competitor} is selling this {item} at {price}. How do I claim your price match?",
    "Can you beat {competitor}? They want {price} for the {item}.",
]
