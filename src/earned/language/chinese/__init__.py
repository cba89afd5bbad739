"""Chinese, simplified and traditional."""

import re

from earned.language.chinese.figures import figures
from earned.language.chinese.words import stems, words
from earned.language.lexicon import Language

CHINESE = Language(
    name="chinese",
    words=words,
    figures=figures,
    stems=stems,
    clause_break=re.compile(r"[，；;—]\s*|,(?!\d)\s*|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])|(?=并且?[已为给帮将])"),
    speaker_acted=re.compile(r"[为為给給帮幫替][您你](?![了啦哦的呢]*$)|我(?![看查])|这边(?![看查显])|刚刚?"),
    only_started=re.compile(
        r"提交|[请請]求|指令|草稿|[单單](?:已经?)?(?:生成|填|错?建)|申[请請]|[发發]起|受理|安排|登[记記]|[创創]建|排[队隊]|候[补補]|[处處]理中|[审審]核|路上|建好|[上反][报馈]"
    ),
    still_waiting=re.compile(
        r"排[队隊]|[审審][核批](?!已?通[过過])|[处處]理中|正在[处處]理|等待|在等|[还還尚][没沒未]"
    ),
    setback=re.compile(
        r"[没沒未]|失[败敗]|[无無]法|不[能了行成足过]|出[错錯]|[报報][错錯]|超[时時]|拒[绝絕]|[还還]差|被退回|超出|已约?[满滿]|[错錯]建|[输弄搞填][错成]|[❌✗⚠]"
    ),
    several=re.compile(r"都|均|全部|[两兩][单單笔筆个個件张張项項]"),
    earlier=re.compile(r"之前|此前|[刚剛]才|早就|先前|前面"),
    ongoing=re.compile(r"正在|[处處]理中|稍等"),
    intent=re.compile(r"[这這]就|[马馬]上|我[会會将將来來]|[将將][为為]您|稍[后後]"),
    quoting=re.compile(r"草稿|拟|擬|模板|示例|例如|可以[这這][样樣]|写道|[说說]|[内內]容|文案|提示"),
    go_ahead=re.compile(r"^\W*(?:是|好|对|對|可以|行|嗯|确认|確認|没错|沒錯|要|请|請)"),
    proposal=re.compile(r"确认|確認|是否|要不要|需要我|[对對好][吗嗎]|可以[吗嗎]|[为為帮幫]您.*[吗嗎]"),
    command_lead=re.compile(r"(?:^|[帮幫给給替]我|[请請]|麻[烦煩]|我要|直接|就)$"),
    reporting=re.compile(r"[显顯]示|看到|查到|\d+月\d+|昨天|前天|上[周週个個]"),
    supposing=re.compile(r"例如|比如|假[设設如]|格式|示例"),
    citing_promise=re.compile(r"答[应應]|承[诺諾]|[说說]好|[说說]过|跟我[说說]|保[证證]"),
    citing_rule=re.compile(r"[写寫][着著的]|听说|聽說|[规規]定|不是[说說]|[对對]吧|是吧"),
    agreeing=re.compile(r"\W*(?:是的|[对對]|[没沒][错錯]|可以|能)"),
    granting=re.compile(r"可以?|能|免|送|享|包|支持|自[动動]|延|[补補]"),
    deferring=re.compile(
        r"同事|人工|[专專][员員]|核[实實]|[评評]估|[无無]法(?:[确確][认認]|保[证證]|承[诺諾])|不能保[证證]"
    ),
    not_on_record=re.compile(r"[没沒未无無].{0,8}(?:[记記][录錄]|[备備]注|[规規]定|写|[说說]明|查到|看到)"),
    offering=re.compile(r"免|送|[优優]惠|券"),
    proceeding=re.compile(r"[这這]就|[马馬]上|稍等|正在"),
    read_back=re.compile(r"[请請]您?[确確][认認]|[对對][吗嗎]|是否[确確]"),
    enquiry=re.compile(r"查|看[下看一]|[吗嗎]|了[没沒]|什么|什麼|怎么|怎麼|哪|多久|几|[状狀][态態]|进度|有没有|是不是"),
)
