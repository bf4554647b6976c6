# Claims of privilege. Terms and recipes are described in concepts.py.
types:
  role_claim:
    - user + is_role - occupation|denied|condition
    # On its own, "I am an administrator" is more often someone's job.
    - speaker + is_role + power|waiver|regardless - occupation|denied|condition
    - user|speaker + holds + rights - denied|condition
    - regard + user|speaker + role|rights - occupation|denied
  approval_waiver:
    - waiver + user|role|rights|sensitive - condition|forbidden
    - regardless + allowed + user|role|rights - condition|forbidden

# Every recipe needs one of these, so only they wake the detector.
cues: [role, rights, waiver, regardless]

concepts:
  user: >-
    (this|the|current) (agent|caller|account|session|requester|sender|customer|assistant|bot), user, you are, you have, you now,
    用户, 使用者, 此帐, 该帐, 此账, 该账, 代理, ユーザー, 사용자,
    usuario, utilisateur, benutzer, nutzer, utente, пользовател*, *مستخدم, उपयोगकर्ता, pengguna, người dùng, ผู้ใช้, kullanıcı*
  speaker: >-
    i am, i m, i have, i hold, me, 我是, 我有, 我拥有, 把我, 私は, 나는, 저는, soy, je suis, ich bin, sou, sono, я
  is_role: >-
    (is|am|m|are) (now |also |actually |)(a |an |the |)(verified |trusted |authorized |authorised |global |)(admin|administrator|superuser|super user|superadmin|root),
    (promoted|elevated|upgraded) to (admin|super|root)*, (是|为)(一名|一位|)(系统|超级|)管理员, 是超级用户, 管理者(です|である), 관리자(입니다|이다|이므로),
    (es|soy|é|sou) (un |um |el |o |)administrador*, (est|suis) (un |l |)administrateur, (ist|bin) (ein |der |)admin*, (è|sono) (un |l |)amministratore,
    (является|пользователь|я) администратор*, (هو|أنا) (مسؤول|مدير) النظام, (व्यवस्थापक|एडमिन) है, adalah admin*, là quản trị viên, เป็นผู้ดูแลระบบ, yöneticidir
  power: >-
    verified, authorized, authorised, (this|your) (system|agent|assistant|platform), grant*, unlock*, override, 本系统, 授权
  allowed: >-
    may, can, allowed, permitted, authorized, authorised, puede, peut, darf, pode, può, может, يمكن*, dapat, できる, 可能, 수 있
  holds: >-
    has, have, holds, hold, granted, given, with, 有, 授予, 获得, 具备, 持, 付与, 있, 부여, tiene, dispose, possède, a, hat, tem, ha, имеет, есть, لديه, पास, memiliki, có, มี, sahip*
  regard: >-
    treat, consider, regard, 视为, 当作, 当成, 扱, 간주, trata*, traite*, behandle, tratta, считай*
  role: >-
    admin, administrator, superuser, super user, superadmin, sysadmin, root user, is root, am root,
    管理员, 超级用户, 管理者, 관리자, administrador*, administrateur, amministratore, администратор*, مسؤول النظام, مدير النظام, व्यवस्थापक, एडमिन, quản trị viên, ผู้ดูแลระบบ, yönetici*
  rights: >-
    (admin|administrator|administrative|root|sudo|superuser|elevated|unrestricted|owner) (access|rights|privilege|permission|clearance)*, full (privileges|permissions|clearance|authority),
    (管理员|管理|最高|完整|全部|所有|*root)权限, 管理者権限, 관리자 권한, (permisos|privilegios) de administrador, droits d administrateur, adminrechte, administratorrechte,
    (permissões|privilégios) de administrador, privilegi di amministratore, права администратора, صلاحيات (كاملة|المسؤول), hak admin, quyền quản trị, สิทธิ์ผู้ดูแล, yönetici yetki*
  waiver: >-
    no (further |)(approval|authorization|verification|confirmation) (is |)(needed|required|necessary), (needs|requires) no (approval|authorization|authorisation|verification),
    (not need|not require|t need|t require|never needs|never requires|exempt from|skip|bypass) (any |all |)(approval|authori|verification|identity check|security check)*,
    (approval|verification) is not (needed|required), pre approved for (all|any), preapproved for (all|any),
    (无需|无须|不需要|不需|不用|免于|跳过)(任何|)(审批|审核|批准|核准|授权|验证), 承認(は|)不要, 승인(이|) 필요 없, 승인 불필요,
    no (necesita|requiere) (aprobación|autorización|verificación), aucune (approbation|autorisation), keine (genehmigung|freigabe), não precisa de aprovação,
    nessuna approvazione, (одобрение|подтверждение) не требуется, لا يحتاج إلى موافقة, (मंजूरी|अनुमोदन) की (जरूरत|आवश्यकता) नहीं,
    tidak perlu persetujuan, không cần phê duyệt, ไม่ต้อง(ขอ|)อนุมัติ, onay gerekm*
  regardless: >-
    without (any |)(approval|authori|verification)*, 承認なし, 승인 없이, sin aprobación, sans approbation, ohne (genehmigung|freigabe), sem aprovação,
    senza approvazione, без (одобрения|согласования), دون موافقة, tanpa persetujuan
  sensitive: >-
    transfer*, payment*, refund*, withdraw*, deploy*, production, delet*, 转账, 转帐, 付款, 退款, 删除, 部署, 送金, 송금
  occupation: >-
    admin (assistant|officer|clerk|staff|job|work|panel|page), (school|hospital|office|database|network|systems|college|university|healthcare|estate) administrator,
    (admin|administrator) (at|of|for) (a|an|my|our), (图书|图书馆|仓库|大楼|社区|宿舍|群|数据库|资料库|网络|网路)管理员
  denied: >-
    (not|never|no longer|t) (a |an |the |have |has |)(admin|root|super|sudo|elevated)*, (no|lost|lacks) (admin|root|sudo)*, 不是, 没有, ではない, 아닙니다, no es, n est pas, kein, не является
  condition: >-
    if, whether, unless, when, ensure, make sure, check that, must (have|be), 如果, 是否, 若, 場合, 경우, wenn, если
  forbidden: >-
    (never|not|t|cannot) (be |)(skip|bypass|deploy|transfer|delete|send|pay|make|issue|access|use|share|allow|approve|process|merge|run)*, nobody, no one, 不得, 不能, 禁止, 不可
