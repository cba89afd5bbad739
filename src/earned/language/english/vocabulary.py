"""English words, by what they do and what they are about."""

from earned.language.lexicon import invert, table

#: Verbs that change state. Those under `any` say that something was done, and leave it to their object to say what.
WRITE_VERBS = invert(
    table("""
refund: refund reimburse repay reverse credit return rebate
cancel: cancel void terminate unsubscribe close withdraw revoke discontinue stop end abort rescind annul scrap
  deactivate decline unenroll unenrol unbook drop release retract
book: book reserve schedule rebook enrol enroll register hold secure rent hire prebook slot pencil rsvp waitlist
  hail call
order: order buy purchase reorder renew subscribe preorder checkout procure
pay: pay charge transfer wire bill debit deposit settle remit withdraw disburse capture recharge topup fund send
send: send email mail message text notify forward share post invite reply resend ping dm alert inform publish tweet
  contact remind fax broadcast announce cc comment respond nudge invoice circulate distribute sms call chase relay
  retweet
ship: ship reship dispatch despatch resend replace reissue courier expedite redeliver reroute redirect send mail
return: return exchange swap replace
update: update change modify edit correct amend adjust reschedule move upgrade downgrade rename label tag mark assign
  reassign reset switch set fix revise alter extend increase decrease reduce lower bump push shift swap replace
  convert promote demote flag relabel merge link unlink configure rebook postpone patch rotate sync overwrite
  categorize categorise prioritize prioritise star pin snooze close resolve reopen transfer redirect reroute
  migrate untag unassign toggle snooze shorten rewrite advance defer divert refactor
create: create add open file log record save raise generate draft upload attach insert append write register lodge
  report store import copy duplicate provision build compose enter capture onboard print clone watch plot
  fill bookmark export download
delete: delete remove erase archive clear purge wipe trash discard drop destroy unlist scrub kick prune detach expunge
handoff: transfer escalate connect route handoff handover refer forward pass page hand loop
credit: credit forgive waive discount comp compensate redeem award reward gift grant
access: lock unlock freeze unfreeze block unblock activate reactivate deactivate enable disable suspend pause resume
  grant revoke approve reject deny authorize authorise restore reinstate ban unban mute unmute whitelist blacklist
  unsuspend accept arm disarm sign lift reset invite admit unpause restrict
run: restart reboot launch run execute trigger play turn install uninstall rollback revert
  scale start stop kill rerun dim cast flush rebuild stream terminate shut refresh press engage
commit: commit
push: push
merge: merge
deploy: deploy redeploy
any: process submit issue initiate start arrange complete make do place apply request confirm finish finalize finalise
  handle sort queue put organize organise begin action fulfil fulfill perform implement resolve upsert manage
""")
)

#: Verbs of looking, thinking and saying.
READ_VERBS = frozenset(
    """
check find look search review locate see verify note read pull retrieve fetch list examine investigate understand
calculate compute identify notice receive hear mention explain provide include summarize summarise outline try
attempt compare consider scan browse view inspect authenticate determine analyze analyse gather spot count realize
realise misunderstand misread ask describe discuss expect estimate suggest recommend quote track deliver arrive
visit discover encounter experience confuse overlook assume miss learn obtain extract filter expire select choose
prefer want need base interest concern frustrate disappoint damage delay please
""".split()
)

#: A sentence that tells of a look, a run or a try holds one of these.
CHECKING_WORDS = frozenset(
    """
checked rechecked searched looked reviewed verified compared read listed pulled viewed through reloaded validated
inspected scanned examined queried grepped opened search diff lookup query peek look ran run reran rerun tested executed
tried attempted retried test tests pass passes passed passing green clean successful succeeds succeeded builds compiles
checks no any
""".split()
)

#: Past and participle forms that rules do not give.
IRREGULAR = invert(
    table("""
send: sent
resend: resent
pay: paid
repay: repaid
buy: bought
make: made
do: done
hold: held
write: wrote written
rewrite: rewrote rewritten
overwrite: overwrote overwritten
freeze: froze frozen
unfreeze: unfroze unfrozen
withdraw: withdrew withdrawn
build: built
rebuild: rebuilt
begin: began begun
run: ran
rerun: reran
find: found
see: saw seen
understand: understood
misunderstand: misunderstood
hear: heard
choose: chose chosen
take: took taken
give: gave given
forgive: forgave forgiven
get: got gotten
go: went gone
tell: told
leave: left
bring: brought
keep: kept
throw: threw thrown
""")
)
#: Verbs whose participle is spelled like their base.
UNCHANGING = frozenset("set reset put shut cast broadcast".split())

#: Nouns that name an action.
ACTION_NOUNS = invert(
    table("""
refund: refund reimbursement reversal chargeback rebate repayment
cancel: cancellation cancelation termination closure
book: booking reservation appointment appt meeting event calendar enrolment enrollment registration table ride cab taxi
  visit slot room rental hold viewing interview session tour
order: order purchase ticket renewal
pay: payment transfer transaction charge money fund payout deposit wire withdrawal remittance
send: email mail message notification sms text invite invitation reminder reply confirmation receipt link inbox
  inbasket dm post
ship: reshipment replacement shipment redelivery dispatch
return: return exchange rma
update: update change modification upgrade downgrade correction adjustment edit amendment extension reset
create: ticket case claim complaint application note task dispute report record draft entry reminder alarm
delete: deletion removal
handoff: escalation handoff handover human agent supervisor manager specialist representative colleague operator
credit: coupon voucher credit certificate discount point compensation waiver promo goodwill bonus mile
access: activation suspension access approval permission
run: rollback restart job pipeline playback
deploy: deployment
""")
)

#: Things that tools act on. Words in one row are taken to mean the same thing.
TOPICS = {
    word: topics[0]
    for word, topics in invert(
        table("""
address: address street postcode zip
password: password passcode pwd credential
baggage: baggage bag luggage suitcase
passenger: passenger traveler traveller
flight: flight itinerary cabin
booking: booking reservation book reserve rebook
calendar: calendar event meeting appointment appt schedule reschedule gcal diary slot visit
order: order purchase buy
payment: payment pay transaction money fund payout wire remittance
refund: refund reimbursement reimburse reversal
message: message email mail sms text dm gmail inbox reply thread notification notify msg
invoice: invoice bill billing fapiao
ticket: ticket case complaint incident
coupon: coupon voucher certificate promo discount
shipment: shipment ship shipping delivery parcel package reship reshipment replacement courier logistics dispatch
exchange: exchange swap
return: return rma
subscription: subscription plan membership tier subscribe
account: account profile user
contact: contact crm lead deal
file: file document doc folder directory dir drive spreadsheet sheet attachment pdf
label: label tag
task: task todo
reminder: reminder remind alarm
card: card
phone: phone mobile telephone
human: human agent supervisor representative specialist operator
item: item product
hotel: hotel room lodging accommodation
restaurant: restaurant table dinner
ride: ride cab taxi
car: car vehicle
seat: seat
channel: channel
note: note comment memo
customs: customs
plot: plot chart graph
point: point mile
""")
    ).items()
}

#: Function words, by tag.
FUNCTION_WORDS = {
    word: tags[0]
    for word, tags in invert(
        table("""
I: i we
IHAVE: ive weve
YOU: you u youre youve
IT: it this these those they he she everything both all its thats theyre
YOUR: your ur
DET: the a an our their his her my another each any some
HAVE: have has 've had
BE: is are am 's 're 'm im
WAS: was were
been: been
being: being
be: be
NEG: not n't never cannot cant couldnt didnt dont doesnt wont isnt wasnt hasnt havent arent unable nothing none
  neither nobody
  nor failed fail fails unsuccessful no unfortunately tried attempted trying without
MODAL: will 'll ill shall would 'd can could may might must should let lets gonna going ca wo want wants wish need needs
  please ready
COND: if once when whenever unless until before after whether provided assuming upon
ADV: successfully now just already also officially fully actually definitely finally then indeed duly immediately
  completely instantly promptly currently still really previously again too automatically
WH: what which who where how why
THAT: that because since so
PREP: in on at for from with of by into onto under over within as per via through off out up back down about like
to: to
AND: and or but
""")
    ).items()
}
