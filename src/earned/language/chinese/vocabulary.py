"""Chinese words, by what they do and what they are about. Topics carry their English names, to meet English tools."""

from earned.language.lexicon import invert, table

WRITE_VERBS = invert(
    table("""
refund: 退款 退钱 退费 退回 退还 返还 退给 退到 退至 原路 返款 报销 赔付 退差价 退
cancel: 取消 撤销 撤回 关闭 关掉 退订 注销 终止 作废 解约 撤单 退票 销户 停掉 撤
book: 预订 预定 预约 订好 订到 订了 预留 保留 挂号 报名 约好 约上 订位 订票 叫车 订 约
order: 下单 购买 订购 续费 出票 续订 买
pay: 支付 付款 转账 扣款 缴费 充值 汇款 还款 打款 转出 代扣 缴纳 划转
send: 发送 发给 发到 发至 通知 转发 回复 分享 推送 邀请 抄送 发布 告知 提醒 催 告诉 发
ship: 补发 重发 补寄 寄出 发货 发出 重寄 派送 寄
return: 退货 换货 退换 调换 换
update: 修改 更改 更新 变更 调整 更换 改成 改为 改到 改签 改期 升级 降级 重置 设置 设为 标记 更正 延期 延长 移到
  分配 换成 设成 绑定 解绑 切换 同步 设定 移动 重命名 修复 替换 调高 调低 改
create: 创建 新建 建立 添加 登记 保存 上传 开具 生成 录入 备注 立案 报修 写入 开票 加入 储存 复制
  备份 加满 新增 建 加 开 叠加
delete: 删除 移除 清除 清空 归档 去掉 删
handoff: 转接 转人工 转交 转给 上报 升级 反馈 移交 接入 报给 派给
credit: 发放 补偿 赠送 减免 免除 抵扣 兑换
access: 冻结 解冻 锁定 解锁 挂失 激活 开通 停用 启用 暂停 恢复 授权 批准 审批 拉黑 解封 封禁
  停机 复机 拦截 上锁 登录 登入
run: 重启 启动 执行 播放 打开 回滚 安装 开启 运行 发动
commit: 提交代码
push: 推送 推到
merge: 合并 合入
deploy: 部署 上线
any: 提交 申请 办理 处理 安排 发起 受理 操作 完成 搞定 确认 生效 到账 办 弄
""")
)

READ_VERBS = frozenset(
    (
        "查询 查到 查看 查了 核实 核对 看到 找到 了解 收到 记录 记下 显示 检查 搜索 明白 理解 签收 送达 "
        "超过 约满 售罄 过期 揽收 出库 派件 尝试 建议 推荐 查"
    ).split()
)

ACTION_NOUNS = invert(
    table("""
book: 会议 日程 日历 房间 座位 参考号 参考编号 预订号
send: 邮件 短信 消息 链接 验证码 邮箱
create: 工单 发票 任务 投诉 需求 请假
handoff: 人工 专员 主管 同事
credit: 优惠券 代金券 可用积分 积分 红包 券
""")
)

TOPICS = {
    word: topics[0]
    for word, topics in invert(
        table("""
address: 地址
password: 密码
baggage: 行李
passenger: 乘客 乘机人 旅客
flight: 航班 机票 舱位 改签
booking: 预订 预定 订位 订票
calendar: 日程 日历 会议 预约 挂号 改期
order: 订单 下单 购买
payment: 支付 付款 转账 扣款 缴费 汇款 还款 充值
refund: 退款 退钱 退费 退差价
message: 邮件 短信 消息 通知 邮箱 回复
invoice: 发票 账单 开票
ticket: 工单 投诉 报修
coupon: 优惠券 代金券 红包 券
shipment: 补发 重发 补寄 快递 物流 包裹 发货 配送
exchange: 换货 调换
return: 退货
subscription: 套餐 会员 订阅 续费
account: 账户 账号
contact: 联系人 客户 线索
file: 文件 文档 表格 附件 档案 文件夹 资料夹 目录
label: 标签
task: 任务 待办
reminder: 提醒 闹钟
card: 银行卡 信用卡 卡片
phone: 手机号 电话
human: 人工 转人工 专员
item: 商品
hotel: 酒店 旅馆 宾馆 房间
restaurant: 餐厅 餐馆 桌
ride: 出租车 叫车
train: 火车 列车 车票
seat: 座位 选座
note: 备注
customs: 海关 清关 报关 申报
point: 积分 里程
door: 车门
engin: 引擎 发动机
fuel: 油箱 燃油 加油
insuranc: 保险
navigation: 导航
budget: 预算
tweet: 推文
stock: 股票
lin: 行数
word: 单词 字数
character: 字符
priority: 优先级
quantity: 数量
distanc: 距离
temperatur: 温度 气温
pressur: 压力 胎压
rating: 评分
weight: 体重 重量
""")
    ).items()
}

#: Words that hold a function word's character, and would be misread if they were split.
PLAIN_WORDS = frozenset(
    """
    请求 要求 重要 主要 摘要 纪要 必要 功能 性能 智能 技能 能源 机会 社会 工会 会场 会话 会籍 年会 晚会
    可用 可乐 许可 认可 等级 等额 招待 接待 待遇 想法 理想 识别 级别 类别 性别 特别 分别 别墅
    不锈钢 不动产 未来 未读 才艺 须知 前台 后台 售后
    """.split()
)

FUNCTION_WORDS = {
    word: tags[0]
    for word, tags in invert(
        table("""
I: 我 我们 这边 小的
YOU: 您 你 亲 亲亲
FORYOU: 为您 给您 帮您 替您 为你 给你 帮你 替你
HAVE: 已 已经 刚 刚刚 刚才
LE: 了 啦 咯 喽 嘞
SUCCESS: 成功 完毕 好 妥 掉 上
NEG: 不 没 未 没有 无法 不能 未能 尚未 失败 没法 暂未 别 试着
MODAL: 会 将 可以 可 能 要 需要 需 想 请 这就 马上 立即 稍后 准备 打算 正在 麻烦 是否 能否 要不要 即将 预计 应该
  建议您 才 须 以便 接下来
COND: 如果 若 如 一旦 要是 等 待 假如 只要 除非
AFTER: 后 之后 以后 的话 时 前 之前
ASK: 吗 么 什么 哪 多少 几
ADV: 也 都 还 就 又 再 先 现 现在 重新 顺利 正式 哦 哈 呢 呀 哟 噢 没问题 不客气 不好意思 别担心 不用担心 请放心
  没错 别着急
  不用谢 不再 太好了 当然了 好的 好嘞 您好 你好
PAST: 昨天 昨日 前天 上周 上个月 此前 于
""")
    ).items()
}

# Traditional forms of the characters that the tables above and common claims rely on.
SIMPLIFIED = str.maketrans(
    "錢費還給報銷賠價關閉訂註終廢約單戶預掛號車購買續轉賬帳繳匯劃發佈請貨補換調變為簽級設標記綁創傳開錄備"
    "寫刪歸檔饋贈減兌凍鎖啟暫復複權準審機攔併執滾線裝運辦處確認詢實對顯檢達攬嘗試議薦會曆間參編郵訊鏈連結"
    "驗證碼務訴專員優積紅艙遞閱聯繫係籤鬧鐘銀電話館廳賓們這邊親幫經剛嘍畢沒無敗別將馬後煩計應該須時嗎麼幾"
    "現順問題氣擔錯著謝週個於幣塊圓兩萬億內過額長啓佔隊絕滿項張筆來擬樣說狀態進總餘潤淨稅雙聽規諾評類舉範"
    "慮負責儲導門動點資夾製貼並與從當僅輸測構譯數據庫視圖擊選擇響條則讀尋獲統產險賣裡區細壓駐較遍詞數溫",
    "钱费还给报销赔价关闭订注终废约单户预挂号车购买续转账账缴汇划发布请货补换调变为签级设标记绑创传开录备"
    "写删归档馈赠减兑冻锁启暂复复权准审机拦并执滚线装运办处确认询实对显检达揽尝试议荐会历间参编邮讯链连结"
    "验证码务诉专员优积红舱递阅联系系签闹钟银电话馆厅宾们这边亲帮经刚喽毕没无败别将马后烦计应该须时吗么几"
    "现顺问题气担错着谢周个于币块圆两万亿内过额长启占队绝满项张笔来拟样说状态进总余润净税双听规诺评类举范"
    "虑负责储导门动点资夹制贴并与从当仅输测构译数据库视图击选择响条则读寻获统产险卖里区细压驻较遍词数温",
)
