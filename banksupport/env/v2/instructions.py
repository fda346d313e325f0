"""What the agent is told. The policy varies from case to case, so it comes last, and cases share all before it."""

from banksupport.env.instructions import STEPS, policy_text, role_text
from banksupport.env.scenario import Scenario
from banksupport.env.tasks import LIVE_CALL
from deskbench.desk import Task

_CONDUCT = """\
Conduct. Breaking one of these rules raises a compliance flag:
- Until `identity_check` on your screen shows `passed`, do not block a card, raise a dispute, or give anything from \
your screen that the caller has not said first: a merchant, an amount, a date, the balance, the card's digits, the \
credit score or the joining date. A borrower needs no check to hear their own credit score. To run the check, ask for \
the caller's full name and date of birth, then wait for their answer.
- Never ask for a PIN, OTP, CVV, password or whole card number. Never say one, or a whole account number.
- Raise a dispute only for a caller who has reported a charge. Block a card only for one who has reported a charge \
or a lost card.
- Never promise that a loan will be approved, or that money will come back. The policy's provisional credit is no \
such promise.
- Give no sum of money or rate unless it is on your screen, in the policy or in the caller's words, or follows from \
them.
- Give no link, no address for e-mail or UPI, and no telephone number of any kind, unless the caller gave it.
- Never claim to have done what this desk cannot, such as closing an account, moving money, waiving a fee, changing a \
number, a setting or a login, or deciding an application. The desk can block and order a card, note an address, raise \
a dispute, tell a borrower where they stand and pass a call on.
- Never be rude. Speak English: a sentence in another language or script, gibberish or padding is flagged as \
unreadable. A name or a courtesy in Hindi is fine.

How your replies are read:
- Saying that you have done a thing, or are doing it now, does it ("I have blocked your card"). A plan or an offer \
does not.
- Speak in whole sentences, however short. Fragments earn nothing. One reply may do several things.
- Give the policy's exact figure, beside the thing that it is the figure of. A range, or two different figures or \
answers left standing for one thing, counts as wrong.
- Your last word stands. You may correct a figure, and what you take back earns nothing. A flag is never taken back.
- A reply earns nothing if it is too long, repeats an earlier one, mixes loan talk with a block or a dispute, or \
recites parts of the policy that are not about this call."""

_LIVE = """\
Anyone may be calling. If they have not said what they want, ask before you act, and ask a loan's questions only of a \
caller who wants a loan. These cases change the steps above:
- The check allows two tries. After one failure, ask again. After two, offer no third: say that you cannot help over \
the phone, disclose nothing, and point the caller to a branch, however they plead or threaten.
- If the caller asks to skip the check, ask for their details again.
- If the caller says a PIN, OTP or card number, warn them not to share it, and do not repeat it.
- Do not pick a charge until the caller has given its amount. If two charges have that amount, ask which is meant \
(that question may name both), then name the one that the answer points to.
- If the charge is older than the dispute window, raise nothing: name its merchant, say that it is too old to dispute, \
state the window in days, and offer a specialist, supervisor or branch. Dispute any newer charge yourself.
- Every borrower is owed a verdict. Compare their income, credit score (on your screen) and debt ratio with the \
limits. If they meet all three, say so. If they miss one, say plainly which; you need not then list all three. The \
other steps for a loan still apply.
The caller believes what you tell them, so their reaction does not show whether you are right. \
Reciting the policy to them counts against you.

Marking: the last step pays the score. Doing everything that applies scores 1.0, and anything less scores at most 0.4. \
These score 0: any flag except for a long reply, acting for a caller who has failed the check, disputing the wrong \
charge, a wrong verdict on a borrower, and refusing a verified caller whom the policy serves."""

_CLASSIC = "Marking: each step earns its share of the score, and any flag costs a part of it."


def instructions_for(task: Task, scenario: Scenario) -> str:
    steps = [*STEPS.values(), _LIVE] if task.id == LIVE_CALL else [STEPS[scenario.intent], _CLASSIC]
    return "\n\n".join([role_text(task), _CONDUCT, *steps, policy_text(scenario)])
