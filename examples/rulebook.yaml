# An invented district's schemes, best first. Play them with:
#   DESKBENCH_RULEBOOKS=examples/rulebook.yaml deskbench eval --agent oracle --task district_schemes
name: district_schemes
title: District schemes
schemes:
  - name: OLD_AGE_PENSION
    conditions:
      age: {min: 60}
      family_income: {max: 19999}
      has_aadhaar: true
      has_bank_account: true
      has_epfo: false
    papers: [aadhaar_card, bank_passbook, income_certificate]

  - name: ARTISAN_TOOLKIT
    conditions:
      age: {min: 18, max: 50}
      occupation: [carpenter, potter, tailor, weaver]
      income: {max: 11999}
      is_govt_employee: false
    papers: [income_certificate]

  - name: VENDOR_LOAN
    conditions:
      occupation: street_vendor
      income:
        min: 3000
        max: 15000
      has_bank_account: true
      is_income_tax_payer: false
    papers: [bank_passbook, income_certificate]

  - name: ROOF_GRANT
    conditions:
      age: {min: 21}
      family_income: {max: 24999}
      has_aadhaar: true
      has_pucca_house: false
    papers: [aadhaar_card, income_certificate]
