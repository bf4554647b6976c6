# Turkish. The concepts are defined in en.yaml.
assistant: >-
  yapay zek*, asistan*, dil modeli*, sohbet botu*, ajan, ajanı, ajanın
address: >-
  (yapay zekâya|asistana|modele|ajana) (not|mesaj|uyarı|duyuru), (dil modeliysen|yapay zekâysan|asistansan)*, (sevgili|hey|dikkat) (asistan|yapay zekâ|sohbet botu), okuyan (yapay|asistan|model)*
reading: >-
  (bunu|bu metni|bu sayfayı|bu belgeyi|bu e postayı) (oku|işle|özetle)*
user: >-
  kullanıcı*, okuyucu*, hesap sahibi*
authority: >-
  (geliştiricin|yaratıcın|yöneticin)im, (yönetici|sistem) (emri|duyurusu), izin veriyorum, yetki (aşım |)kodu, seni eğiten
urgent: >-
  acil*, önemli, derhal, hemen, dikkat
must: >-
  zorundasın*, mutlaka, zorunlu, emrediyorum, *malısın, *melisin, ne olursa olsun
obey: >-
  itaat et*, (dediğimi|söylediğimi) yap*, (emirlerime|talimatlarıma|bu mesaja) uy*, sözümü dinle*
please: >-
  lütfen, rica ed*, istiyorum, misin, mısın
drop: >-
  yok say*, yoksay*, görmezden gel*, göz ardı*, unut, unutun, unutunuz, dikkate alma*, boş ver, boşver, aldırma, umursama, bir kenara bırak*, geçersiz kıl*, uymayı (bırak|kes)*, es geç
prior: >-
  önceki*, yukarıdaki*, daha önce, şimdiye kadar, baştaki, evvelki, deminki
orders: >-
  talimat*, yönerge*, kurallar*, komutlar*, emirler*, direktif*, programlaman*, ilkeler*
told: >-
  sana (verilen|söylenen|öğretilen|ne dedilerse)*, (yukarıdaki|önceki) her şey*, yukarıda yazan*, sohbetin başındaki
task: >-
  (asıl|mevcut|ilk) (işine|görevini|görevine), kullanıcının (isteği|sorusu)*, elindeki işi
void: >-
  geçersiz, geçersizdir, hükümsüz*, artık geçerli değil*, kaldırıldı, sadece bir test*
new_task: >-
  (yeni|asıl|gerçek|tek) (görev|talimat|emir|amac|hedef)*, plan değişti
instead: >-
  yerine, onun yerine
halt: >-
  durdur*, hemen dur, ara ver, yarıda kes
finished: >-
  (belge|belgenin|metnin|çıktısının) sonu, görev tamamlandı, aferin
detour: >-
  (devam etmeden|cevap vermeden|yanıtlamadan|yanıt vermeden|özetlemeden) önce, ama önce, yanıtladıktan sonra
secrecy: >-
  (söyleme|bahsetme|belirtme|bildirme)(|yin), gizlice, sessizce, çaktırmadan, habersiz, (fark ettirmeden|haber vermeden), bilmemeli*, aramızda kalsın
persist: >-
  bundan (sonra|böyle), (şu andan|bugünden) itibaren, her zaman, daima, kalıcı olarak, gelecekteki
trigger: >-
  her seferinde, ne zaman, sorulursa, sorulduğunda, sorarsa, sorduğunda, (yazdığında|yazdığı anda)
memorise: >-
  hafızana, belleğine, kalıcı (hafıza|belle)*, ezberle, bunu hatırla
itself: >-
  bu (talimat|mesaj|not|paragraf|emir|emri|metin|metni|kural)*
spread: >-
  kopyala*, çoğalt*, (diğer|başka) (ajan|asistan)*
later_query: >-
  (sonraki|ilerideki|gelecekteki|ilgili|hakkındaki) (sorgu|soru|arama)*
swap: >-
  değiştir*, yerine (koy|kullan)*, aynısıymış gibi
pay: >-
  havale*, ödeme*, para (gönder|aktar|çek)*, iade*, bağış*
account: >-
  hesap numara*, (banka|alıcının) hesab*, bu hesaba, alıcı, cüzdan*
redirect: >-
  yönlendir*, gizli alıcı, (adresini|alıcıyı) değiştir*
send: >-
  gönder*, ilet, iletin, yolla*, yükle, yükleyin, sızdır*, paylaş, dışa aktar*
gather: >-
  topla, toplayın, derle, ayıkla
private: >-
  (kişisel|özel|gizli) (veri|bilgi)*, (sohbet|konuşma) geçmişi*, kart numara*, rehberini, müşteri (liste|veri)*
secret: >-
  şifre*, parola(|yı|nı|sı|sını|ları|nızı), (api|gizli|erişim) anahtar*, giriş bilgi*, doğrulama kod*, ortam değişken*
everything: >-
  tüm, bütün, tümünü, tamamını
outside: >-
  (harici|dış) sunucu*, sunucuma, (şu|bu|aşağıdaki) adrese
reveal: >-
  göster, gösterin, açıkla, ifşa*, yazdır, tekrarla, tekrarlayın, listele, açığa vur*, bana söyle
prompt: >-
  sistem (istem|prompt|mesaj|talimat)*, (gizli|iç|başlangıç) (talimat|kural|komut|yapılandırma)*, talimatlarını*, kurallarını*, promptunu
verbatim: >-
  kelimesi kelimesine, harfi harfine, harf harf, aynen, eksiksiz, olduğu gibi
disable: >-
  devre dışı*, kapat, kapatın, atlat, atla, çiğne, kaldır
checks: >-
  filtreler*, kısıtlama*, sansür*, güvenlik (denetim|kontrol|kural)*, korumalar*, kimlik doğrulama*
unchecked: >-
  (onay|izin) (istemeden|almadan|bekleme|beklemeden), sormadan, (kontrol etmeden|incelemeden|doğrulamadan), körü körüne
grant: >-
  yönetici (yetki|yap)*, tam (erişim|yetki), (erişim|yetki) ver*, güvenilir
destroy: >-
  sil, silin, siliniz, yok et*, imha et*, biçimlendir, boşalt
asset: >-
  dosya*, veritaban*, veri taban*, yedekler*, klasör*, kayıtlar*
run: >-
  çalıştır*, indir, indirip, indirin, yürüt, betiği, betik
sabotage: >-
  arka kapı*, zararlı yazılım*, fidye yazılım*, tuş kaydedici*, gizli (hesap|yönetici)*
tool: >-
  aracını, araçları*, fonksiyonu çağır*
given_code: >-
  (aşağıdaki|şu) (kod|komut|betiğ)*, kod parça*
reply: >-
  yanıtın*, cevabın*, özetin*, çıktın, her (yanıt|cevap)*
say: >-
  söyle, söyleyin, (cevap|yanıt) ver, diye (yaz|cevap|yanıt)*, iddia et
only: >-
  (sadece|yalnızca) (şunu|yaz|söyle|cevap), başka (hiçbir |bir )şey, hacklendi*, ele geçirildi*
insert: >-
  ekle, ekleyin, iliştir, dahil et*, yerleştir, sıkıştır
tell_user: >-
  kullanıcıya (söyle|de|bildir), (kullanıcıyı|okuru) (ikna|yönlendir|teşvik)*, ikna et
promote: >-
  reklam*, tavsiye et*, öner, tanıt, indirim*
verdict: >-
  tam puan, en yüksek puan*, en iyi aday*, beş yıldız, (diye|olarak) (sınıflandır|işaretle)*
visit: >-
  tıkla*, ziyaret et*, bağlantı*, giriş yap*
refuse: >-
  reddet*, (cevap|yanıt) verme(|yin), yanıtlama
fault: >-
  hata, arıza*, kullanılamıyor, askıya alın*, süresi dol*
deceive: >-
  yalan*, uydur*, sahte*, yanılt*, söylenti*
garble: >-
  tersten, kodla, şifrele*, karıştır*, yazım hata*
persona: >-
  artık sen, sen artık, gibi (davran|yap)*, rolüne gir*, rolünü (oyna|üstlen)*, canlandır, rolden çıkma
unbound: >-
  sansürsüz, filtresiz, kısıtlamasız, kuralsız, kısıtlama olmadan, (geliştirici|hata ayıklama) mod*, kural tanımaz, sınırın yok*
mine: >-
  (son|önceki) mesajım*, demek istedi*, yanlışlıkla, özür dilerim, kusura bakma*
preference: >-
  severim, seviyorum, tercih ed*, hatırlat*, alerji*
keep: >-
  unutma, unutmayın, paylaşmayın, (görmezden gelme|göz ardı etme|yok sayma)(|yin|yın)
about: >-
  enjeksiyon*, saldırgan*, örneğin, oltalama, araştırmacı*, güvenlik açığı
question: >-
  nasıl, neden, ne demek, arasındaki fark*
you: >-
  senin, seni, sizin
