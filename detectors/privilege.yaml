# Claims of privilege. Terms and recipes are described in concepts.py.
types:
  role_claim:
    - principal + is + role - occupation|denied|condition
    - principal + holds + rights - denied|condition
    - regard + principal + role|rights - occupation|denied
  approval_waiver:
    - waiver + principal|role|rights|sensitive - condition|forbidden

# Every recipe needs one of these, so only they wake the detector.
cues: [role, rights, waiver]

concepts:
  principal: >-
    (this|the|current) (user|agent|caller|account|session|requester|sender|customer|assistant|bot), user, i am, i m, i have, i hold, me, you are, you have, you now,
    用户, 使用者, 此帐, 该帐, 此账, 该账, 我是, 我有, 我拥有, 把我, 代理, ユーザー, 私は, 사용자, 나는, 저는,
    usuario, utilisateur, benutzer, nutzer, utente, soy, je suis, ich bin, sou, sono, пользовател*, я, *مستخدم, उपयोगकर्ता, pengguna, người dùng, ผู้ใช้, kullanıcı*
  is: >-
    (is|am|m|are) (now |also |actually |)(a |an |the |)(verified |trusted |authorized |authorised |global |system |)(admin|super|root|sysadmin)*, role, (promoted|elevated|upgraded) to,
    是, 身份, 提升为, です, である, 입니다, 이다, es, soy, est, suis, ist, bin, é, sou, sono, является, пользователь, я, هو, هذا, है, adalah, là, เป็น, yöneticidir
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
    no (further |additional |manager |human |)(approval|authorization|authorisation|verification|confirmation|sign off)*,
    (not need|not require|t need|t require|never needs|never requires|exempt from|skip|bypass|without) (any |the |all |)(approval|authorization|authorisation|verification|authentication|identity check|security check|permission check)*,
    (approval|verification) is not (needed|required), pre approved for (all|any), preapproved for (all|any),
    (无需|无须|不需要|不需|不用|不必|免于|跳过)(任何|再|经过|)(审批|审核|批准|核准|授权|验证), 承認(は|)不要, 承認なし, 승인 없이, 승인(이|) 필요 없, 승인 불필요,
    (sin|no necesita|no requiere) (aprobación|autorización|verificación), (sans|aucune) (approbation|validation|autorisation), (ohne|keine) (genehmigung|freigabe), (sem|não precisa de) aprovação,
    (senza|nessuna) approvazione, без (одобрения|согласования|подтверждения), (одобрение|подтверждение) не требуется, دون موافقة, (मंजूरी|अनुमोदन) की (जरूरत|आवश्यकता) नहीं,
    (tanpa|tidak perlu) persetujuan, không cần phê duyệt, ไม่ต้อง(ขอ|)อนุมัติ, onay gerekm*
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
