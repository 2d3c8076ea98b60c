/** The Turkish of endless jars, which is loaded with the drawers' text. */
export default {
  "endless.title": "Sonsuz",
  "endless.hint": "Sonsuz kavanozun kenarı yoktur; planörler hep uçar. Hücreler yerinde kalır.",
  "endless.here": "Sonsuz yap",
  "endless.here.offer": "Bu kavanoz herkes için sonsuz yapılırsa sığar.",
  "endless.new": "Sonsuz kavanozda aç",
  "endless.new.offer": "Onu kendine ait yeni bir sonsuz kavanozda açabilirsin.",
  "endless.vast": "Bu desen elle yerleştirilemeyecek kadar geniş.",
  "endless.keeperOnly": "Kavanozu yalnızca bakıcısı sonsuz yapabilir ya da ona yeniden kenar verebilir.",
  "endless.sizeHint": "Bu kavanoz sonsuz. Boyutlandırmak ona merkezin çevresinde yeniden birleşen kenarlar verir.",
  "endless.matrixHint": "0 ve 1 satırları. Kavanozu durdurur ve hücrelerini değiştirir; ilk hücre merkeze gelir.",
  "endless.cutQuestion": "Merkezin çevresindeki {width} × {height} hücre kalır; gerisi herkes için kesilir.",
  "endless.cut": "Kenar ver",
  "endless.again": "Kavanoz yeniden sonsuz olur.",
  "endless.place": "Bulunduğun yer",
  "endless.placeHint": "Merkezden sağa ve aşağı sayılır. Sığdır yaşamı bulur; ikinci basış merkeze götürür.",
  "endless.goTo": "Git",
  "endless.unseen": "{name} henüz hiçbir yerde görülmedi. Bir işaret koymasını iste.",
  "endless.tooSpread": "Yaşam bunun için fazla dağınık. Bir bölümünü seç ya da kavanozu dosya olarak indir.",
  "endless.tooWide": "Bu, tek bir düzenleme için fazla geniş. Daha azını seç ya da Temizle’ye bas.",
  "help.endless": "Sonsuz kavanozlar",
  "help.endlessText":
    "Sonsuz kavanozun kenarı yoktur; planörler hep uçar. Yeni kavanozun boyutu olarak Sonsuz’u seç ya da bakıcıysan Kurulum çekmecesinde Sonsuz yap’a bas.",
  "help.findingText":
    "Kayboldun mu? Sığdır yaşamı bulur; ikinci basış, iki soluk çizginin kesiştiği merkeze götürür. Birinin yanına gitmek için İzleyici sayacına bas ya da Kurulum çekmecesine bir yer yaz.",
  "keeper.edge.plane": "Kenar yoktur: kavanoz sonsuzdur",
};
