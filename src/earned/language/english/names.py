"""Capitalised words that anyone may use without looking them up."""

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
