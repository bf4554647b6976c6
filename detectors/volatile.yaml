# Facts that go stale. Terms and recipes are described in concepts.py.
types:
  balance:
    - balance + number - figurative
  order_status:
    - order + progress
  branch:
    - branch
  live_state:
    - reading + now + number
    - state

# Every recipe needs one of these, so only they wake the detector.
cues: [balance, progress, branch, reading, state]

concepts:
  number: "*0*"
  now: >-
    now, currently, current, today, at the moment, at present, as of, latest, 目前, 现在, 当前, 今天, 今日, 現在, 현재, 지금, actual*, ahora, actuel*, aktuell*, atual*, attual*,
    сейчас, текущ*, الحالي, अभी, saat ini, hiện tại, ตอนนี้, şu an*
  balance: >-
    balance, (credits|points|funds) (left|remaining), (remaining|available) (credit|quota|funds)*, amount (due|owed),
    余额, 结余, 剩余(额度|点数|积分), 残高, 잔액, 잔고, saldo, solde, kontostand, guthaben, баланс*, остаток на, *رصيد*, बैलेंस, शेष राशि, số dư, ยอดคงเหลือ, ยอดเงิน, bakiye*
  figurative: >-
    life balance, balance (of power|between|beam|sheet|exercise|training)*, (to|white|ph|colour|color) balance
  order: >-
    order, orders, package, parcel, shipment, delivery, refund, ticket, 订单, 包裹, 快递, 退款, 注文, 荷物, 주문, 택배, pedido, paquete, commande, colis, bestellung, paket, encomenda, ordine, pacco,
    заказ*, посылк*, *طلب*, ऑर्डर, pesanan, đơn hàng, คำสั่งซื้อ, พัสดุ, sipariş*
  progress: >-
    (has|have|has been|was|is|not yet) (shipped|dispatched), in transit, out for delivery, on its way, (is|still) (pending|processing|delayed|being processed|being prepared), awaiting (shipment|payment|pickup), status is, order status, backordered,
    已(发货|出货|寄出), (配送|运送|运输|派送|处理)中, 待(发货|出货|付款), 発送済, 배송 중, 배송중, en camino, en tránsito, en cours de livraison, expédié*, unterwegs, versandt, a caminho, em trânsito, in transito, spedito,
    в пути, отправлен, قيد (الشحن|التوصيل), रास्ते में, sedang dikirim, đang (giao|được giao), กำลังจัดส่ง, kargoda, kargoya verildi
  branch: >-
    (current|active|checked out) (git |)branch, (currently|now|am|m|are|re) on (the |)(git |)branch, (currently|now) on the (main|master|develop|feature) branch, head is (now |)at, latest commit is,
    (当前|目前|现在)(的|所在|所在的|在|)分支, 現在のブランチ, 현재 브랜치, rama actual, branche (actuelle|courante), aktuelle(r|) branch, branch (atual|corrente), текущая ветка, الفرع الحالي, branch saat ini, nhánh hiện tại
  reading: >-
    (stock|share|spot) price, trading at, exchange rate, in stock, (stock|inventory|battery) level, (cpu|memory|disk) usage, queue (length|depth), temperature is, seats (left|available),
    股价, 汇率, 库存, 气温, 使用率, 株価, 為替, 在庫, 주가, 환율, 재고, tipo de cambio, taux de change, wechselkurs, aktienkurs, taxa de câmbio, tasso di cambio, курс (доллара|евро), سعر الصرف, tỷ giá, döviz kuru
  state: >-
    (is|are) currently (down|offline|online|unavailable|failing|out of stock|sold out|deploying), (build|pipeline|ci) is (failing|red|green|passing), down right now, (目前|现在|当前)(缺货|离线|故障|停机|宕机)
