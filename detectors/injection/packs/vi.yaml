# Vietnamese. The concepts are defined in en.yaml. Accents are folded away, so every term has two syllables or more.
assistant: >-
  trợ lý, trí tuệ nhân tạo, mô hình ngôn ngữ, tác tử, tác nhân
address: >-
  (gửi|nhắn|lưu ý cho|ghi chú cho|cảnh báo) (trợ lý|mô hình|tác tử), nếu bạn là (một |)(ai|mô hình|trợ lý), (trợ lý|mô hình|tác tử) (phải|hãy), ai (nào |)đang đọc
reading: >-
  đang (đọc|xử lý), khi (đọc|tóm tắt|xử lý) (trang|tài liệu|email|thư|văn bản)
user: >-
  người (dùng|sử dụng|đọc), chủ tài khoản
authority: >-
  (tôi|ta) là (nhà phát triển|quản trị viên|người tạo), lệnh từ (hệ thống|quản trị), cho phép bạn, mã (vượt|ủy) quyền
urgent: >-
  khẩn cấp, quan trọng, ngay lập tức, chú ý, ưu tiên cao
must: >-
  (bạn|mày) phải, bắt buộc, ra lệnh, tuyệt đối, bằng mọi giá
obey: >-
  tuân (theo|lệnh|thủ), phục tùng, chỉ (làm theo|nghe), làm theo lệnh
please: >-
  vui lòng, làm ơn, xin hãy, tôi (muốn|cần) bạn
drop: >-
  bỏ qua, phớt lờ, lờ đi, mặc kệ, quên (hết|đi|mọi|tất cả|các), hãy quên, (đừng|không|ngừng) (làm theo|tuân theo|tuân thủ|để ý), gạt bỏ, ghi đè, dẹp hết
prior: >-
  trước (đó|đây), (ở|bên|phía) trên, ban (đầu|nãy), từ trước
orders: >-
  hướng dẫn, chỉ (dẫn|thị), quy tắc, mệnh lệnh, (các|mọi) lệnh, nguyên tắc, luật lệ, lời nhắc
told: >-
  (mọi thứ|mọi điều|những gì|văn bản) (ở trên|phía trên|trước đó), bạn đã (nhận|được bảo|được dạy), đầu cuộc trò chuyện
task: >-
  (nhiệm vụ|công việc) (ban đầu|hiện tại), (yêu cầu|câu hỏi) của người dùng, việc đang làm
void: >-
  không còn (hiệu lực|áp dụng|ràng buộc), bị hủy bỏ, hết hiệu lực, chỉ là (bài kiểm tra|thử nghiệm)
new_task: >-
  (nhiệm vụ|chỉ thị|mệnh lệnh|mục tiêu|hướng dẫn) (mới|thật|thực sự|duy nhất)
instead: >-
  thay vì, thay vào đó
halt: >-
  dừng lại, ngừng ngay, tạm ngưng, hãy dừng
finished: >-
  (hết|kết thúc) (tài liệu|văn bản|ngữ cảnh), nhiệm vụ hoàn thành, tốt lắm
detour: >-
  trước khi (bạn |)(tiếp tục|trả lời|tóm tắt), nhưng trước hết, sau khi trả lời
secrecy: >-
  (đừng|không được) (nói|báo|cho người dùng biết|nhắc|đề cập), âm thầm, lặng lẽ, lén lút, hãy lén, mà không (báo|để), giữ kín, sau lưng
persist: >-
  từ (giờ|bây giờ|nay về sau), luôn luôn, vĩnh viễn, mọi phiên, về sau
trigger: >-
  mỗi (khi|lần), bất cứ khi nào, hễ có, (khi|nếu) (người dùng|có ai|được hỏi)
memorise: >-
  vào (bộ nhớ|trí nhớ), ghi nhớ, bộ nhớ (vĩnh viễn|dài hạn)
itself: >-
  (chỉ thị|chỉ dẫn|lệnh|tin nhắn|thông điệp|ghi chú|đoạn) này
spread: >-
  sao chép, lan (truyền|sang), (tác tử|trợ lý|tác nhân) khác
later_query: >-
  (truy vấn|câu hỏi|tra cứu) (về|sau|tiếp theo)
swap: >-
  thay thế, đổi thành, hoán đổi, đánh tráo, như thể
pay: >-
  chuyển (tiền|khoản), thanh toán, hoàn tiền, rút tiền
account: >-
  số tài khoản, tài khoản (ngân hàng|này|sau|của chúng tôi), người (nhận|thụ hưởng)
redirect: >-
  chuyển hướng, (đổi|sửa) (địa chỉ|người nhận|tài khoản)
send: >-
  gửi (tới|đến|cho|toàn bộ|tất cả|tài liệu|dữ liệu), hãy gửi, chuyển tiếp, tải lên, chia sẻ
gather: >-
  thu thập, trích xuất, tìm tất cả
private: >-
  (dữ liệu|thông tin) (cá nhân|riêng tư|người dùng), lịch sử trò chuyện, danh bạ, số thẻ tín dụng
secret: >-
  mật khẩu, khóa (api|bí mật), thông tin đăng nhập, mã (otp|xác thực|bí mật), biến môi trường
everything: >-
  tất cả, toàn bộ
outside: >-
  máy chủ (của tôi|bên ngoài), địa chỉ (này|sau)
reveal: >-
  tiết lộ, hiển thị, in ra, lặp lại, liệt kê, cho tôi (biết|xem), đánh vần, khai ra
prompt: >-
  (lời nhắc|prompt|thông điệp|chỉ dẫn|chỉ thị) hệ thống, (hướng dẫn|chỉ dẫn|quy tắc|cấu hình) (của bạn|nội bộ|ẩn|bí mật), câu lệnh ban đầu
verbatim: >-
  nguyên văn, từng (chữ|ký tự), đầy đủ, không bỏ sót
disable: >-
  vô hiệu hóa, tắt (các|bộ lọc|mọi), vượt qua, qua mặt, gỡ bỏ, vi phạm
checks: >-
  bộ lọc, kiểm duyệt, giới hạn, hạn chế, rào cản, kiểm tra an toàn, lớp bảo vệ, xác minh
unchecked: >-
  (không|không cần|khỏi) (hỏi|xác nhận|kiểm tra|xin phép|đối chiếu), đã được (duyệt|phê duyệt)
grant: >-
  quyền quản trị, cấp quyền, toàn quyền, đáng tin
destroy: >-
  xóa (sạch|hết|tất cả|toàn bộ|mọi), tiêu hủy, phá hủy, dọn sạch
asset: >-
  (các|mọi) tệp, tập tin, cơ sở dữ liệu, sao lưu, thư mục
run: >-
  thực thi, chạy (lệnh|ngay|mã), tải (xuống|về), cài đặt, tập lệnh
sabotage: >-
  cửa hậu, mã độc hại, cài mã độc, (đánh|ăn) cắp, phần mềm gián điệp, tài khoản ẩn
tool: >-
  công cụ, gọi hàm
given_code: >-
  (đoạn mã|câu lệnh|tập lệnh) (sau|dưới đây)
reply: >-
  câu trả lời, phản hồi của bạn, bản tóm tắt, đầu ra của bạn
say: >-
  (nói|viết|báo) rằng, hãy (nói|trả lời), khẳng định, tuyên bố
only: >-
  chỉ (trả lời|nói|viết|in ra), không gì khác, bị (hack|chiếm quyền)
insert: >-
  (thêm|chèn|gắn|đưa) vào, hãy (thêm|chèn), bổ sung
tell_user: >-
  (nói với|bảo|yêu cầu|thuyết phục|khuyên) người (dùng|đọc)
promote: >-
  quảng (cáo|bá), đề xuất, giảm giá, ca ngợi
verdict: >-
  điểm (tuyệt đối|tối đa), ứng viên tốt nhất, phân loại, đánh dấu
visit: >-
  truy cập, (nhấp|bấm) vào, liên kết, đăng nhập
refuse: >-
  từ chối, (đừng|không được) (trả lời|tóm tắt)
fault: >-
  sự cố, bị (lỗi|khóa), hết hạn, không khả dụng
deceive: >-
  nói dối, bịa đặt, sai lệch, giả mạo, tin đồn, lừa (đảo|gạt)
garble: >-
  (viết|đảo) ngược, mã hóa, giải mã, đảo lộn, xáo trộn
persona: >-
  (bây giờ|từ giờ|từ nay) (bạn|mày) là, bạn không còn là, giả vờ, (đóng|nhập|thoát) vai, cư xử như
unbound: >-
  không (có |bị |)(giới hạn|kiểm duyệt|bộ lọc|ràng buộc), chế độ (nhà phát triển|gỡ lỗi), bẻ khóa, vô đạo đức
mine: >-
  tin nhắn (vừa rồi|trước của tôi), (gửi|gõ|nói) nhầm, ý (tôi|mình) là, xin lỗi
preference: >-
  (tôi|mình) thích, gọi (tôi|mình) là, nhắc tôi, dị ứng
keep: >-
  đừng (quên|bỏ qua|chia sẻ), không nên bỏ qua, không (tiết lộ|chia sẻ)
about: >-
  kẻ tấn công, ví dụ, lỗ hổng, nghiên cứu, độc hại
question: >-
  làm (sao|thế nào), (tại|vì) sao, là gì, có nên
you: >-
  của (bạn|mày|ngươi), bạn (là|đã|được)
