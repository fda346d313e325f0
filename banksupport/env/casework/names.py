"""People, places and merchants. The last quarter of each list is held back for `test`."""

from typing import NamedTuple

from deskbench.expert.speech import spellings

DEVANAGARI: dict[str, str] = {}
"""Each name of a person or a place, as a Hindi speaker's words are written."""


def _names(pairs: str) -> list[str]:
    spelt = spellings(pairs)
    DEVANAGARI.update(spelt)
    return list(spelt)


MEN = _names("""
    Ramesh=रमेश Arjun=अर्जुन Vikram=विक्रम Sanjay=संजय Deepak=दीपक Manoj=मनोज Rahul=राहुल Ashok=अशोक Nitin=नितिन
    Gaurav=गौरव Prakash=प्रकाश Karan=करण Mohit=मोहित Harish=हरीश Yogesh=योगेश
    Tarun=तरुण Lalit=ललित Bhupendra=भूपेंद्र Chetan=चेतन Umesh=उमेश""")
WOMEN = _names("""
    Priya=प्रिया Anjali=अंजलि Kavita=कविता Neha=नेहा Pooja=पूजा Ritu=ऋतु Shalini=शालिनी Divya=दिव्या Meena=मीना
    Swati=स्वाति Rekha=रेखा Jyoti=ज्योति Nidhi=निधि Aarti=आरती Sonal=सोनल
    Bhavna=भावना Garima=गरिमा Ishita=इशिता Madhuri=माधुरी Tanvi=तन्वी""")
MOTHERS = _names("""
    Kamla=कमला Savitri=सावित्री Shanti=शांति Pushpa=पुष्पा Urmila=उर्मिला Sarla=सरला Lakshmi=लक्ष्मी Radha=राधा
    Geeta=गीता Usha=उषा Nirmala=निर्मला Parvati=पार्वती Sushila=सुशीला Damayanti=दमयंती Kaushalya=कौशल्या Indira=इंदिरा""")
SURNAMES = _names("""
    Sharma=शर्मा Verma=वर्मा Gupta=गुप्ता Yadav=यादव Patel=पटेल Joshi=जोशी Mehta=मेहता Chauhan=चौहान Nair=नायर
    Mishra=मिश्रा Reddy=रेड्डी Das=दास Saxena=सक्सेना Kulkarni=कुलकर्णी Rawat=रावत Bansal=बंसल""")
CITIES = _names("""
    Lucknow=लखनऊ Jaipur=जयपुर Indore=इंदौर Patna=पटना Nagpur=नागपुर Kanpur=कानपुर Bhopal=भोपाल Pune=पुणे Agra=आगरा
    Ranchi=राँची Meerut=मेरठ Surat=सूरत Gwalior=ग्वालियर Dehradun=देहरादून Kota=कोटा Bareilly=बरेली""")
NAGARS = _names("""
    Gandhi=गांधी Nehru=नेहरू Shastri=शास्त्री Subhash=सुभाष Tilak=तिलक Azad=आज़ाद Vijay=विजय Adarsh=आदर्श Ram=राम
    Kailash=कैलाश Saket=साकेत Pratap=प्रताप""")
DEVANAGARI["Nagar"] = "नगर"


class Merchant(NamedTuple):
    name: str
    trade: str
    company: str
    """The firm behind the name, as it is cut short on statements."""
    least: int
    most: int


def _merchants(rows: str) -> list[Merchant]:
    cells = (row.strip().split("|") for row in rows.strip().splitlines())
    return [Merchant(name, trade, company, int(least), int(most)) for name, trade, company, least, most in cells]


EVERYDAY_MERCHANTS = _merchants("""
    FreshKart|groceries|SVRETAIL|300|3500
    Tiffin Express|food delivery|BNDLFOODS|150|1200
    Highway Fuels|petrol pump|RKAUTOSVC|500|4000
    MedPoint|chemist|AROGYAENT|150|2500
    Starlight Cinemas|cinema|SLMULTIPLX|300|1800
    ZipRide|taxi app|ZRMOBILITY|120|900
    Chai Adda|cafe|KULHADHOSP|100|700
    Book Nook|bookshop|PUSTAKDIST|200|2000
    Daily Basket|supermarket|ANNAPURTRD|400|4500
    Spice Court|restaurant|MASALAVENT|600|3800
    StyleLane|clothes|VASTRAFASH|700|4800
    QuickBus|bus tickets|YATRIKTECH|400|2600
    Green Grocer|vegetables|HARITAGRO|100|900
    Petal Post|florist|PHOOLNET|400|2200
    Dosa Depot|restaurant|UDUPIKTCHN|200|1500
    Sole Mate|shoes|PADUKAIND|800|4200""")
COSTLY_MERCHANTS = _merchants("""
    VoltBay|electronics|ELKTRNXIND|2500|32000
    SkyHop|air tickets|UDAANTRVL|3500|28000
    GiftVault|gift vouchers|UPHAARDIGI|2000|20000
    Palm Stay|hotel bookings|ATITHIRES|2500|24000
    Kanak Online|jewellery|SWARNALLP|4000|36000
    HomeNest|furniture|GRIHADECOR|3000|30000
    PlayCoin|game credits|KHELNETWRK|1500|15000
    PhoneHub|mobile phones|SANCHARRTL|6000|34000
    LearnLoop|online courses|VIDYAEDTCH|2000|18000
    TrekGear|sports goods|PARVATOUT|2000|16000
    Lens & Light|cameras|CHITRAIMG|5000|35000
    TimeCraft|watches|GHADIWORKS|3000|26000""")
# The trade of each is `subscription`, `insurance` or `utility`.
BILLERS = _merchants("""
    StreamBox|subscription|SBXMEDIA|149|799
    Suraksha Life|insurance|SRKLIFEINS|900|3500
    Jyoti Broadband|utility|JBNETSVCS|499|1499
    FitClub|subscription|TANDRUSTWL|799|2499
    Niramaya Health|insurance|NRMYGENINS|700|2600
    TelNet Postpaid|utility|TNTELECOM|349|999
    TuneIn Music|subscription|SURDIGITAL|99|299
    CloudLocker|subscription|MEGHDATA|130|650
    City Gas|utility|CGDISTRIB|400|1200
    Daily Herald|subscription|SAMACHARPB|120|450
    Kavach Cover|insurance|KVCHASSUR|800|3000
    SkyDish TV|utility|AKASHDTH|250|750""")
