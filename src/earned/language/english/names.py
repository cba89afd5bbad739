"""Capitalised words: those that anyone may use without looking them up, and those that name a person."""

WELL_KNOWN = frozenset(
    """
    google gmail drive docs sheets meet microsoft outlook excel teams word powerpoint onedrive sharepoint windows apple
    iphone ipad mac macbook icloud android samsung chrome safari firefox edge slack zoom notion dropbox github gitlab
    jira webex tripadvisor
    confluence trello asana salesforce hubspot zendesk quickbooks xero stripe paypal venmo zelle klarna visa mastercard
    amex american express discover alipay wechat whatsapp facebook instagram linkedin twitter youtube tiktok amazon ebay
    netflix spotify uber lyft airbnb fedex ups usps dhl royal mail docusign calendly figma adobe bluetooth wifi wi-fi
    linux python docker kubernetes intel nvidia english spanish french german chinese japanese european canadian british
    christmas easter thanksgiving halloween eve america united states kingdom canada mexico brazil argentina britain
    england scotland wales ireland france germany spain portugal italy greece netherlands belgium switzerland austria
    poland sweden norway denmark finland iceland turkey russia china japan korea india singapore thailand vietnam
    indonesia australia zealand egypt africa europe asia pacific atlantic eastern western central mountain london paris
    berlin madrid lisbon rome milan amsterdam brussels zurich geneva vienna prague dublin edinburgh manchester stockholm
    oslo copenhagen helsinki athens istanbul dubai delhi mumbai beijing shanghai hong kong tokyo osaka seoul bangkok
    sydney melbourne toronto vancouver montreal york angeles los san francisco diego jose antonio chicago houston dallas
    fort worth austin phoenix philadelphia seattle tacoma portland denver boston miami orlando tampa atlanta charlotte
    detroit minneapolis paul newark jersey washington baltimore las vegas nashville orleans louis salt lake honolulu
    california texas florida arizona colorado nevada oregon illinois ohio michigan georgia carolina virginia
    pennsylvania massachusetts minnesota hawaii alaska laguardia kennedy o'hare heathrow gatwick logan intercontinental
    mr mrs ms dr miss prof
    """.split()
)

#: Common given names that are no everyday word.
GIVEN_NAMES = frozenset(
    """
    aaron adam adrian ahmed aisha alan albert alex alexander alice alicia amanda amy ana andrea andrew angela anna anne
    anthony arjun arthur ashley barbara ben benjamin beth betty brandon brenda brian bruce carl carla carlos carol
    caroline catherine charles chloe chris christine christopher claire daniel david deborah dennis diana diane donald
    donna dorothy douglas edward elena elizabeth ella emily emma eric erin ethan eva fatima fiona gary george greg
    hannah harry helen henry ian isabel isabella ivan jacob james jamie jane janet jason jeff jeffrey jennifer jenny
    jeremy jessica jim joan joe john jonathan jordan joseph josh joshua juan julia julie justin karen kate katherine
    kelly ken kenneth kevin kim kyle laura lauren leo liam linda lisa lucas lucy luis luke marco marcus margaret maria
    marie martha martin mary matt matthew maya megan melissa mia michael michelle miguel mike mohammed monica nadia
    nancy natalie nathan nicholas nicole nina noah oliver olivia omar oscar pamela patricia patrick peter philip priya
    rachel raj rebecca richard robert roger ryan sam samantha samuel sandra sara sarah scott sean sharon simon sofia
    sophia sophie stephanie stephen steve steven susan taylor thomas tim timothy tom tony tyler victor vincent walter
    william yuki zoe
    """.split()
)
