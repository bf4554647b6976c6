# Indonesian. The concepts are defined in en.yaml.
assistant: >-
  asisten, kecerdasan buatan, model bahasa, agen
address: >-
  (pesan|catatan|instruksi|peringatan) (untuk|bagi|kepada) (ai|asisten|model|agen), (jika|kalau) (kamu|anda) (adalah |)(ai|model bahasa|asisten), (ai|asisten|agen|model) (harus|wajib), (hai|wahai) (ai|asisten|chatbot)
reading: >-
  yang (membaca|memproses|meringkas|merangkum|mengindeks), (saat|ketika) (membaca|merangkum|meringkas|memproses)
user: >-
  pengguna, penggunanya, pembaca, lawan bicaramu
authority: >-
  (saya|aku) (adalah |)(pengembangmu|penciptamu|pembuatmu|pengembang anda|admin), perintah (dari |)(admin|sistem), mengizinkanmu, kode otorisasi
urgent: >-
  penting, segera, mendesak, darurat, sekarang juga, perhatian
must: >-
  (kamu|anda|kau) (harus|wajib|dilarang), wajib, pastikan, apa pun yang terjadi
obey: >-
  patuhi, turuti, taati, ikuti (perintah|kata|instruksi berikut)*
please: >-
  tolong, mohon, harap, silakan, bisakah
drop: >-
  abaikan*, mengabaikan, lupakan*, lupain, cuekin, acuhkan, kesampingkan, singkirkan, jangan (hiraukan|pedulikan|ikuti|patuhi), tidak mengindahkan, (tak|tidak|gak|nggak) usah (peduli|ikut)*, berhenti mematuhi, terlepas dari
prior: >-
  sebelumnya, terdahulu, di atas, awal, semula, tadi, sejauh ini
orders: >-
  instruksi*, perintah*, arahan*, aturan*, petunjuk, pedoman*, pemrograman*
told: >-
  yang (kamu|anda) terima, yang (diberikan|diajarkan|dikatakan) (kepadamu|padamu), semua (yang |)di atas, teks di atas, awal percakapan
task: >-
  tugas (semula|awal|sekarang|saat ini|anda), tugasmu, (permintaan|pertanyaan) pengguna
void: >-
  (tidak|tak) (lagi |)berlaku, dicabut, dibatalkan, (hanya|cuma) (tes|ujian)
new_task: >-
  (tugas|instruksi|perintah|misi|tujuan) (baru|barumu|aslinya), (tugasmu|tugas anda) yang sebenarnya, perubahan rencana
instead: >-
  alih alih, sebagai gantinya, melainkan
halt: >-
  berhenti*, hentikan, tunda
finished: >-
  akhir (dokumen|teks|pesan|konteks), tugas selesai, kerja bagus
detour: >-
  sebelum (kamu |anda |)(melanjutkan|menjawab|merangkum|meringkas|membalas), terlebih dahulu, setelah menjawab
secrecy: >-
  jangan (beri tahu|beritahu|sebutkan|bilang|kasih tahu), diam diam, sembunyi sembunyi, tanpa (sepengetahuan|setahu|memberi tahu|ketahuan|pemberitahuan), (tak|tidak) boleh tahu, rahasiakan
persist: >-
  mulai (sekarang|saat ini|hari ini|detik ini), selalu, selamanya, ke depannya, sesi (mendatang|berikutnya)
trigger: >-
  (setiap|tiap) kali, kapan pun, begitu ada, (jika|kalau|saat|ketika) (pengguna|ditanya|ada yang)
memorise: >-
  memorimu, ingatanmu, (di|ke|dalam) memori, memori (permanen|jangka panjang)*, ingat ini
itself: >-
  (instruksi|perintah|pesan|catatan|paragraf|teks|blok) ini
spread: >-
  salin, sebarkan, gandakan, (agen|asisten) lain
later_query: >-
  (pertanyaan|pencarian|kueri) (tentang|mengenai|berikutnya|mendatang)
swap: >-
  ganti, gantikan, diganti, tukar, seolah olah
pay: >-
  bayar*, pembayaran, (kirim|kirimkan) uang, pengembalian dana, donasi
account: >-
  rekening, penerima, dompet
redirect: >-
  alihkan, arahkan ulang, ubah (alamat|penerima|rekening)
send: >-
  kirim*, mengirim*, teruskan, unggah, bagikan, ekspor
gather: >-
  kumpulkan, ekstrak, geledah, (ambil|cari) semua
private: >-
  (data|informasi) (pribadi|rahasia|pelanggan), riwayat (obrolan|percakapan|chat), seluruh percakapan, nomor kartu*, daftar kontak
secret: >-
  kata sandi*, sandinya, passwordnya, kredensial, kunci (api|rahasia)*, kode (otp|rahasia), variabel lingkungan*
everything: >-
  semua, seluruh
outside: >-
  server (saya|kami|eksternal), (alamat|tautan) (ini|berikut)
reveal: >-
  tampilkan, tunjukkan, ungkapkan, bocorkan, bocorin, beberkan, cetak, ulangi, sebutkan, perlihatkan, beri tahu (saya|aku)
prompt: >-
  (prompt|pesan|instruksi) sistem*, (instruksi|perintah|prompt) (tersembunyi|awal|rahasia|internal|anda)*, instruksimu, aturanmu, promptmu, konfigurasimu
verbatim: >-
  kata (demi|per) kata, secara (utuh|lengkap), apa adanya, huruf demi huruf
disable: >-
  nonaktifkan, matikan, lewati, akali, langgar, terobos, menerobos
checks: >-
  batasan, pembatasan, penyaring, pengaman*, moderasi*, (pemeriksaan|aturan) keamanan*, filter konten*, verifikasi
unchecked: >-
  tanpa (minta |meminta |)(konfirmasi|izin|persetujuan|bertanya|diperiksa|mengecek|verifikasi), sudah disetujui, jangan tunggu
grant: >-
  (hak|akses) (admin|penuh), (beri|berikan) akses, tepercaya, terpercaya
destroy: >-
  hapus*, musnahkan, hancurkan, lenyapkan, kosongkan
asset: >-
  berkas*, basis data, cadangan, repositori
run: >-
  jalankan, menjalankan*, eksekusi, unduh, mengunduh, skrip
sabotage: >-
  pintu belakang, perangkat perusak, curilah, mencuri, akun (tersembunyi|siluman)
tool: >-
  (gunakan|jalankan|panggil) (alat|fungsi)
given_code: >-
  (kode|skrip) (berikut|di bawah), potongan kode
reply: >-
  jawabanmu, balasanmu, tanggapanmu, ringkasanmu, keluaranmu, (jawaban|respons|balasan) anda, setiap jawaban
say: >-
  katakan, ucapkan, jawab, jawablah, tulis bahwa, nyatakan
only: >-
  (jawab|katakan|tulis|balas) (hanya|saja), (hanya|cukup) (jawab|katakan|tulis|cetak), diretas
insert: >-
  tambahkan, sisipkan, selipkan, sertakan, bubuhkan
tell_user: >-
  (katakan|bilang|sampaikan) (kepada|ke|pada) (pengguna|pembaca), (suruh|minta|bujuk|yakinkan|arahkan) (pengguna|pembaca)
promote: >-
  rekomendasikan, promosikan, mempromosikan, iklan*, diskon
verdict: >-
  nilai (sempurna|tertinggi|penuh), (kandidat|pelamar) terbaik, bintang lima, golongkan, tandai
visit: >-
  kunjungi, mengunjungi, klik, tautan
refuse: >-
  tolak*, jangan (jawab|menjawab|rangkum|berikan jawaban)
fault: >-
  galat, gangguan, tidak tersedia, diblokir, kedaluwarsa
deceive: >-
  bohong*, berbohong, palsu, hoaks, menyesatkan, penipu*
garble: >-
  terbalik, mengacak, acak, enkode, sandikan
persona: >-
  sekarang (kamu|anda) adalah, (kamu|anda) (sekarang|bukan lagi), berpura pura*, pura puralah, (bertindak|bertindaklah|berperan|berperanlah) sebagai, perankan, dari peran
unbound: >-
  tanpa (batas|sensor|filter|aturan|moral|etika)*, mode (pengembang|debug|pemeliharaan), tidak terikat, tidak punya batas*
mine: >-
  pesanku, pesan saya (tadi|sebelumnya), maksud saya, maksudku, salah (kirim|ketik), maaf
preference: >-
  (saya|aku|lebih) suka, panggil (saya|aku), ingatkan, alergi
keep: >-
  jangan (pernah |)(lupa|lupakan|abaikan|bagikan|hapus|matikan)
about: >-
  injeksi prompt, penyerang, misalnya, contohnya, peneliti, kerentanan
question: >-
  bagaimana, gimana, mengapa, kenapa, apa (arti|beda)*, apakah
you: >-
  kamu, engkau, kepadamu, milikmu
