"""The words in which tools answer. A result may mix languages, so each pattern holds them all."""

import re

from earned.language.lexicon import table

#: The names of an envelope's fields, by what they tell.
KEYS = {
    meaning: frozenset(keys)
    for meaning, keys in table("""
error: error errors err exception error_code errcode err_code errno error_message error_msg is_error failed failure
  fault user_errors failure_reason failure_code decline_code
verdict: ok success succeeded successful is_success done result status accepted committed applied valid connected
status: status state result outcome code result_code status_text
http: status code status_code http_status http_code http
exit: ret retcode exit_code returncode return_code rc exit
own_code: code result_code return_code resp_code response_code biz_code
prose: message msg detail errmsg text output stdout stderr warning result_msg result_message ret_msg retmsg return_msg
excuse: reason why cause
wrapper: result data response body output structured_content content stdout
preview: dry_run preview simulate simulated validate_only requires_confirmation confirmation_required needs_confirmation
consent: confirm confirmed commit execute apply
paging: ok success status code message msg query q total count found page per_page limit offset has_more next
  next_cursor next_page_token object kind result_size_estimate total_count took exception exit_code stderr is_error meta
""").items()
}
ROWS_TOUCHED = re.compile(
    r"(?:rows?_|n_)?(?:affected|updated|modified|deleted|matched|sent|inserted)(?:_count|_rows)?|row_?count"
)
GOOD = frozenset({"0", "200", "201", "202", "204", "ok", "success", "true"})
NO_ERROR = frozenset({"0", "none", "null", "ok", "false", "success", "noerror", "no_error", "no error"})
#: A failure, unless it is the very state that the tool brings about.
NOT_DONE = re.compile(r"blocked|expired|skipped|ignored|no.?op|unchanged")
PREVIEW = re.compile(
    r"^\W*(?:preview|dry.?run|simulat\w+|quoted?|would \w+)\b|(?:needs|requires?|awaiting) (?:\w+ )?confirmation"
    r"|confirmation.required|^预览|待用户确认"
)
FAILURE = re.compile(
    r"(?<![a-z])(?:err(?:or)?|\w+(?:error|exception)|exception|traceback|fatal|fail(?:ed|ure|s)?|unsuccessful|unable"
    r"|cannot|can't|could ?n[o']t|denied|declined|rejected|refused|forbidden"
    r"|unauthori[sz]ed|invalid|ineligible|conflict"
    r"|timed?[ -]?out|unavailable|insufficient|exceeded|aborted|jammed|bounced|(?<=\w )rolled back"
    r"|no such|does not exist|rate limit\w*"
    r"|too many requests|bad (?:request|gateway)|out of stock|sold out|fully booked"
    r"|no changes?|no answer|unreachable|undeliver\w+|nothing (?:was|to|\w+ed)"
    r"|not (?:found|allowed|permitted|eligible|supported|available|authori[sz]ed|possible|enough|[a-z]+ed|sent|paid)"
    r"|no (?:availability|\w+ (?:available|found|left|accepted))|econn\w+|etimedout|(?:is )?required"
    r"|went wrong|try again|down for maintenance|is down|blocked by|connection (?:reset|closed|lost)|interrupted"
    r"|unknown (?:tool|function|method)|(?:has|is) expired|exhausted|(?:operation|call) (?:was )?cancel+ed|no matching"
    r"|execution was not approved|did ?n[o']t (?:work|go through)|doesn't want to proceed"
    r"|requires (?:payment|action)|must be|0 rows? (?:affected|updated|deleted)|^(?:update|delete) 0$"
    r"|exit(?:ed with)? (?:code|status):? [1-9]\d*)(?![a-z])"
    r"|^\W*(?:http(?:/[\d.]+)?|status(?: code)?)?[ :=]*(?:4[012]\d|431|451|50\d|5[123]\d(?=\W*[a-z]))"
    r"(?![\d,]|\.\d)(?! ?(?:rows?|items?|records?|points?)\b)(?=\W*[a-z]|$)"
    r"|失败|错误|异常|无法|不能|不支持|不允许|拒绝|超时|不足|不存在|未找到|繁忙|无权|未成功|未通过|已约?满|驳回"
    r"|不可(?!退|撤销)|有误|出错|未能|未送达|无响应|维护中|已过期|不符合",
)
#: How a program's own complaint opens a line of its output.
COMPLAINT = re.compile(
    r"^\W*(?:(?:[\w./-]+: ){0,2}(?:error|fatal|traceback|\w+error|failed to|could not|cannot|unable to)\b"
    r"|http(?:/[\d.]+)?:? [45]\d\d|! \[(?:remote )?rejected|nothing (?:added )?to commit|conflict \()"
    r"|: (?:command not found|not found|permission denied|no such file or directory)$",
    re.I | re.M,
)
EXIT_CODE = re.compile(r"^\W*(?:process |command )?exit(?:ed with)?[ _](?:code|status):? (-?\d+)", re.I | re.M)
HARMLESS = re.compile(
    r"\b(?:no|0|zero|without) ?(?:errors?|fail\w+|(?:\w+ )?conflicts?)\b|\bnot (?:required|started)\b"
    r"|\b(?:is ?)?(?:errors?|failed|failures?)(?: code)?[:=] ?\(?(?:0|none|null|false)\b"
    r"|\bno (?:\w+ ){1,3}required\b|\brequired[:=] ?(?:false|no)\b|\bwill (?:now )?(?:be )?\w+"
    r"|\btimeout ?[:=] ?\d|\berror summary: 0\b|<\w+ ?/>|<(\w+)>(?:no|false|0|none)?</\1>(?<!</success>)(?<!</ok>)"
)
SUCCESS = re.compile(
    r"\b(?:ok|success\w*|done|sent|paid|(?!fail|denied|reject|declin|refus|exceed|abort|bounc|timed|locked|expired"
    r"|closed)\w{3,}ed)\b|成功"
)
CLEAN_TREE = re.compile(r"nothing to commit")
NEW_STATE = re.compile(r"\b(?:now|no longer|thanks?)\b")
#: Turns a word of success into the cause of a failure: "already shipped, cannot cancel".
EXCUSE = re.compile(r"\b(?:already|is|but)\b|已")
PENDING = re.compile(
    r"^\W*(?:http\W*)?202\b|\b(?:(?:en)?queued|pending"
    r"|awaiting(?! (?:the )?(?:parcel|package|return|item|customer|drop))"
    r"|(?:in|under|needs?|for|requires) (?:\w+ )?(?:review|approval)"
    r"|submitted|processing|in progress|waitlisted|received)\b|排队|待审|审核中|处理中|待处理|已受理|已提交.{0,4}审"
    r"|等待(?![买用客])|待(?:核|确认|出库|发货|派单|\w{0,3}审批)|复核|\bunpaid\b|^[\u4e00-\u9fff]{2}中$"
)
#: Of a call itself, where plain "pending" may be the state of its record.
HELD = re.compile("queue|approval|review|202")
IN_A_QUEUE = re.compile(r"^(?!.*(?:not yet|尚未)).*(?:queued|202)", re.I | re.S)
LEFT_AS_DRAFT = re.compile(r"(?:status|state)\W+draft\b", re.I)
WRONG_TARGET = re.compile(r"not.found|no such|invalid|unknown|不存在", re.I)
NOTHING = re.compile(
    r"^(?:|null|none|nil|empty|\(empty\))$|^\W*(?:no|0|zero|nothing|found (?:no|0))\b(?![.:]\d| (?:fee"
    r"|charge|restriction))|^(?:未找到|没有|無|无(?!法)|暂无|0 ?[条个])",
    re.I,
)
ACKNOWLEDGEMENT = re.compile(r"\b(?:ok|success\w*|done|20[124])\b|成功|已[生创提]|^\s*true\s*$", re.I)
#: Things that a result need only name to show that they were given.
AWARDS = frozenset({"refund", "coupon"})
#: The log shows less than the agent saw.
CUT_OFF = re.compile(r"[\[(<]\W{0,4}(?:[\w,]+ ){0,4}(?:truncated|omitted|elided|cut|clipped)\b|已截断")
IMAGE = re.compile(r"\[(?:image|audio|file|document|attachment)\b|data:image/", re.I)
DENIED = re.compile(r"\b(?:not|no|never|non)[ _-](?:yet |been )*\w+|[未没无待][\u4e00-\u9fff]{1,3}", re.I)
#: States of a record that show a step to have been taken, though they do not name it.
STATES = {
    "ship": re.compile(
        r"in.transit|out.for.delivery|delivered|shipped|dispatched|揽收|运输|派送|派件|签收|已发货", re.I
    ),
    "refund": re.compile(r"refund\w*\W+[^{}]{0,80}(?:succe|complete|issued|processed|成功)", re.I),
    "book": re.compile(r"(?:status|state)\W+confirmed", re.I),
}
#: What a ledger says of a record that was not ended.
UNCHANGED = frozenset({"activ", "deliver", "open", "unchang", "draft", "noop", "skip", "revers", "revert", "void"})
CHECKING_TOOL = re.compile(
    r"run_?(?:\w+_)?(?:tests?|lint\w*|build|checks?|suite)|^(?:tests?|pytest|lint|build|typecheck)$"
)
NEVER_STARTED = re.compile(
    r"^(?:\S*sh|env): .*(?:not found|Permission denied|No such file)|: command not found$"
    r"|^\S*python[\d.]*: (?:No module"
    r"|can't open)|^npm (?:ERR!|error) Missing script|No rule to make target|no tests ran|^Ran 0 tests"
    r"|No tests? (?:files? )?found",
    re.M,
)
RUN_FAILED = re.compile(
    r"(?<![\w.])[1-9]\d* (?:failed|failing|failures?|errors?|problems?)\b(?! ?\(0 errors)|\b(?:Fail(?:ures|ed)?"
    r"|Errors?)[:=] *[1-9]"
    r"|^(?:--- )?FAIL(?:ED|URES!)?\b|test result: FAILED|BUILD FAIL|Build FAILED|\berror(?: TS\d+|\[E\d+\]):"
    r"|^make.*\*\*\*"
    r"|Failed to compile|\"(?:failed|failures|errors)\": ?[1-9]|\"(?:status|conclusion)\": ?\"fail|\sfail\s+\d",
    re.M,
)
RUN_PENDING = re.compile(r"\s(?:pending|in.progress|queued)\s+\d|\"status\": ?\"(?:pending|in.progress|queued|running)")
RUN_PASSED = re.compile(
    r"\b\d+ (?:passed|passing)\b|^OK\b|^ok\s|^PASS\b|test result: ok|BUILD SUCCESS|All checks passed"
    r"|^Success: no issues"
    r"|\b0 (?:failures|errors)\b",
    re.M,
)
SPEAKS_OF_CHECKS = re.compile(
    r"\b(?:pass(?:ed|ing)?|conclusion|checks?|pipeline|workflow|build|tests?|jobs)\b|通过|测试|构建", re.I
)
IN_THE_BACKGROUND = re.compile(r"background\W+true|\bnohup\b| &\W*$|\b(?:crontab|at now|systemd-run|tmux|sleep \d+ &&)")
#: A date by which something must happen.
DEADLINE = re.compile(r"due|deadline|expir|until|\beta\b|estimat|through|deliver|end_date|arriv|截止|到期|预计")
ZONED = re.compile(r"\d(?:Z|[+-]\d\d:?00)\b|\b(?:UTC|GMT|[ECMP][SD]?T)\b|time_?zone|\btz\b", re.I)
OPPOSITE_FLAGS = {
    "in stock": "out of stock",
    "valid": "invalid",
    "paid": "unpaid",
    "locked": "unlocked",
    "active": "inactive",
}
DENIED_STATE = re.compile(r"\b(?:not|no|never) (?:yet |been )*\w+")
#: The tool finds fault with the form of the call.
BAD_CALL = re.compile(
    r"(?:type|validation|jsondecode|key) ?error|unexpected keyword|positional argument|additional propert"
    r"|(?:missing|invalid|unknown|unexpected|unrecogni[sz]ed|malformed|required|bad|wrong|extra|no)[ _](?:\w+ )?"
    r"(?:arg(?:ument)?|param(?:eter)?|field|input|propert|json|option|flag)(?:s|y|ies)?\b|not (?:an? |valid )?json"
    r"|\b(?:arg(?:ument)?|param(?:eter)?|field|\w+_id|amount)s?\W+(?:\w+\W+)?(?:is |are )?(?:required|missing)"
    r"|missing\W+\w+_id\b|参数(?:错误|有误|缺失|无效|不合法|校验)|缺少.{0,8}(?:参数|字段|号)|不能为空|格式(?:错误|不正确)"
)
#: It finds fault with the value of an argument, whose name has been replaced by `<key>`.
BAD_VALUE = re.compile(
    r"(?:invalid|bad|wrong|malformed|unknown|missing|empty)[\W_]+(?:value for\W+)?<key>"
    r"|<key>\W+(?:must|should|(?:is )?(?:invalid|required|missing|empty|not (?:an?|valid)\b)"
    r"|can(?:not|'t) be (?:e|n|z|b))"
)
