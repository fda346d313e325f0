"""People and districts. The last quarter of each list is held back for `test`."""

from deskbench.expert.speech import spellings

MEN = spellings("""
    Ramu=रामू Mohan=मोहन Suresh=सुरेश Dinesh=दिनेश Gopal=गोपाल Kishan=किशन Raju=राजू Santosh=संतोष Mukesh=मुकेश
    Hari=हरि Shankar=शंकर Vinod=विनोद Pappu=पप्पू Naresh=नरेश Govind=गोविंद Suraj=सूरज Madan=मदन Kailash=कैलाश
    Bhola=भोला Jagdish=जगदीश Pawan=पवन
    Birju=बिरजू Keshav=केशव Lakhan=लखन Mangal=मंगल Nandu=नंदू Shyam=श्याम Balram=बलराम""")
WOMEN = spellings("""
    Sunita=सुनीता Kamla=कमला Radha=राधा Geeta=गीता Meena=मीना Savitri=सावित्री Rekha=रेखा Asha=आशा Munni=मुन्नी
    Lakshmi=लक्ष्मी Parvati=पार्वती Sarita=सरिता Mamta=ममता Shanti=शांति Guddi=गुड्डी Kiran=किरण Usha=उषा Maya=माया
    Suman=सुमन Anita=अनीता Seema=सीमा
    Champa=चंपा Durga=दुर्गा Gauri=गौरी Janki=जानकी Kusum=कुसुम Malti=मालती Basanti=बसंती""")
DEVANAGARI = MEN | WOMEN
DISTRICTS = (
    *("Chandanpur", "Nilgaon", "Kesarganj", "Amarkot", "Belghat", "Mahuapur", "Semalgarh", "Kadamtala"),
    *("Neemkheda", "Bargadpur", "Imliganj", "Sagwanpur", "Tilakgarh", "Jharnapur", "Palasbari", "Kachnarkot"),
)
