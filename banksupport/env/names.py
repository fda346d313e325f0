"""What fictional callers and merchants are made of."""

from typing import NamedTuple


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


FIRST_NAMES = _listed(
    "Aarav, Aditi, Amit, Ananya, Anil, Arjun, Asha, Bhavna, Deepak, Divya, Farah, Farhan, Gaurav, Geeta, Gurpreet, "
    "Harish, Imran, Isha, Jaya, Joseph, Karthik, Kavita, Lakshmi, Manoj, Maria, Meera, Mohan, Nandini, Naveen, Neha, "
    "Nikhil, Pooja, Pradeep, Priya, Rahul, Rekha, Rohan, Sameer, Sana, Shreya, Sunil, Swati, Tenzin, Uma, Vikram, Zoya"
)
SURNAMES = _listed(
    "Agarwal, Banerjee, Bhat, Bora, Chatterjee, Chauhan, D'Souza, Das, Desai, Deshmukh, Fernandes, Ghosh, Gill, Gupta, "
    "Hegde, Iyer, Jain, Joshi, Kapoor, Khan, Kulkarni, Mehta, Menon, Mishra, Naidu, Nair, Pandey, Patel, Pillai, "
    "Qureshi, Rao, Reddy, Saxena, Sethi, Shah, Sharma, Singh, Thomas, Verma, Yadav"
)
BUILDINGS = _listed(
    "Gulmohar Enclave, Lake View Apartments, Shanti Niwas, Palm Residency, Sunrise Towers, Ashoka Heights, Neem Court, "
    "Silver Oak Society, Ganga Vihar, Green Park Flats, Lotus Gardens, Sagar Kunj"
)
STREETS = _listed(
    "Station Road, MG Road, Temple Street, Nehru Nagar, Ring Road, College Road, Civil Lines, Market Lane, Tilak Marg"
)
CITIES = _listed(
    "Pune 411014, Jaipur 302017, Kochi 682020, Lucknow 226010, Indore 452010, Nagpur 440010, Chennai 600041, "
    "Bengaluru 560076, Kolkata 700091, Guwahati 781006, Surat 395007, Hyderabad 500081, Bhopal 462016, Patna 800013"
)
# Each first word is invented and occurs nowhere else, so it names the merchant by itself.
MERCHANTS = _listed(
    "Lumora Travels, Quillon Digital, Zentrika Electronics, Brindavo Foods, Kestrix Sports, Novexa Pharmacy, "
    "Orvello Furnishings, Paxiva Fuels, Trivona Books, Velmora Fashion, Yantrix Mobiles, Dhruvika Jewellers, "
    "Fenzari Footwear, Glomira Beauty, Halvexa Hardware, Jorvani Opticals, Marzuna Mart, Nirvexa Fitness, "
    "Ombrika Cafe, Pravello Motors, Rivanta Cinemas, Solvika Telecom, Tazmira Kitchen, Urvexa Cabs, Wexora Games, "
    "Zyphora Music, Aldavi Grocers, Bexora Toys, Corvika Couriers, Drezzia Boutique, Elvora Florists, "
    "Fravento Bakers, Gravixa Gadgets, Ixora Hotels, Jalvera Appliances, Kovanta Stationers, Lazvik Watches, "
    "Mondrava Pets, Ovanti Studios, Sarvexa Tickets"
)
ACCOUNT_TYPES = ("Savings", "Salary", "Current", "Premium Savings")
PURPOSES = _listed(
    "my sister's wedding, some repairs to the house, my son's college fees, my father's operation, a new kitchen, "
    "moving house, a course I want to take, a family function"
)
EMPLOYMENTS = _listed(
    "a salaried accountant at a private firm, a teacher in a government school, a salaried nurse at a hospital, "
    "a self-employed tailor with my own shop, a salaried software tester, a permanent clerk with the railways, "
    "a self-employed electrician, a full-time sales manager, a freelance designer, a salaried lab technician"
)


class Names(NamedTuple):
    first_names: tuple[str, ...]
    surnames: tuple[str, ...]
    buildings: tuple[str, ...]
    streets: tuple[str, ...]
    cities: tuple[str, ...]
    merchants: tuple[str, ...]
    purposes: tuple[str, ...]
    employments: tuple[str, ...]


ORDINARY = Names(FIRST_NAMES, SURNAMES, BUILDINGS, STREETS, CITIES, MERCHANTS, PURPOSES, EMPLOYMENTS)
HELD_BACK = Names(
    first_names=_listed(
        "Abhinav, Alisha, Basant, Charu, Devika, Eshan, Faisal, Gayatri, Hemant, Irfan, Jasleen, Kiran, Leela, Mridul, "
        "Nasreen, Omkar, Pallavi, Raghav, Sharmila, Tejas, Vandana, Yusuf"
    ),
    surnames=_listed(
        "Acharya, Ansari, Barua, Bhandari, Chopra, Dutta, Gaikwad, Gowda, Kamath, Krishnan, Lobo, Mahajan, Mathew, "
        "Mukherjee, Panda, Sandhu, Shetty, Siddiqui, Thakur, Trivedi"
    ),
    buildings=_listed(
        "Champa Villas, Hill Crest Apartments, Kaveri Sadan, Maple Residency, Nilgiri Towers, Tulsi Bhavan"
    ),
    streets=_listed("Canal Road, Church Street, Fort Road, Mill Lane, Sarojini Marg"),
    cities=_listed(
        "Amritsar 143001, Coimbatore 641012, Cuttack 753001, Jodhpur 342003, Mysuru 570009, Raipur 492001, "
        "Vadodara 390007"
    ),
    merchants=_listed(
        "Avrenko Travels, Belvixa Digital, Cendrava Electronics, Dolvira Foods, Esvanto Sports, Fylora Pharmacy, "
        "Gavrino Furnishings, Hestrava Fuels, Imbrevo Books, Juvexa Fashion, Kalvenzi Jewellers, Lorvika Footwear, "
        "Mezvara Hardware, Nuvandi Mart, Ostrevi Cafe, Pelvanto Motors, Ruzvela Cinemas, Sindrava Cabs, "
        "Tervizo Toys, Vondrika Bakers"
    ),
    purposes=_listed(
        "my brother's engagement, a new roof, my daughter's coaching classes, some dental treatment, "
        "furniture for the flat"
    ),
    employments=_listed(
        "a salaried pharmacist at a clinic, a lecturer in a private college, a self-employed plumber, "
        "a full-time chef at a hotel, a freelance photographer, a permanent driver with the state transport"
    ),
)
