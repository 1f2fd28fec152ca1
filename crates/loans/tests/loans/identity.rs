use loans::{Facility, Mention, Policy, Record, Terms, Tranche, find_facility};

use crate::desk::{notice, values};

const DEALS: [(&str, &str, Option<&str>); 8] = [
    ("orrin", "borrower=Orrin; agreement_date=2020-02-02", None),
    (
        "mills",
        "borrower=Harlow Mills, Inc.; agreement_date=2024-01-02; title=Credit Agreement; revolving=true; identifiers=41234AAB7",
        None,
    ),
    (
        "tech-22",
        "borrower=Brandt Technologies Holdings Corporation; agreement_date=2022-05-05; deal_name=Project Kestrel",
        None,
    ),
    ("tech-24", "borrower=Brandt Technologies Holdings Corporation; agreement_date=2024-08-08", None),
    ("fund-2", "borrower=Ashby Fund II LP; agreement_date=2024-01-02", None),
    ("fund-3", "borrower=Ashby Fund III LP; agreement_date=2024-01-02", None),
    ("rcf", "borrower=The Walter Finch Company; agreement_date=2023-03-03", Some("Revolving Facility")),
    ("term", "borrower=The Walter Finch Company; agreement_date=2023-03-03", Some("Facility B")),
];

/// The facility found, or else the candidates after a question mark.
fn found(fields: &str) -> String {
    let facilities = DEALS.map(|(id, terms, tranche)| {
        let tranche = tranche.map(|name| Tranche { name: name.to_owned(), main: id == "rcf" });
        let mut facility = Facility::open(id);
        facility.apply(Record::Terms(Box::new(Terms { values: values(terms), tranche, ..Terms::default() }))).unwrap();
        facility
    });
    let mention = Mention::of_notice(&notice(&format!("drawdown; {fields}")).confirmed(), &Policy::default());
    match find_facility(&mention, facilities.iter().map(Facility::identity)) {
        Ok(identity) => identity.facility.clone(),
        Err(candidates) => {
            format!("?{}", candidates.iter().map(|candidate| candidate.facility.as_str()).collect::<Vec<_>>().join(" "))
        }
    }
}

#[test]
fn a_notice_finds_its_facility_however_it_is_spelt() {
    for (fields, facility) in [
        ("borrower=HARLOW MILLS INC", "mills"),
        ("borrower=Harlow Mills, Inc., a Delaware corporation", "mills"),
        ("borrower=Harlwo Mills", "mills"),
        ("borrower=Orrin Freight LLC; deal_name=February 2, 2020", "orrin"),
        ("borrower?=Jo Pruitt; agreement_title=Loan Agreement; agreement_date=2022-05-05", "tech-22"),
        ("borrower=Walter Finch Co.; facility_name=Term and Revolving Facilities Agreement", "rcf"),
        ("identifiers=41234aab7", "mills"),
        ("deal_name=HARLOW MILLS USD 100MM JAN24", "mills"),
        ("deal_name=Project Kestrel", "tech-22"),
        ("borrower=Brandt Tech Hldgs Corp; agreement_date=2024-08-08", "tech-24"),
        ("borrower=Ashby Fund III, L.P.", "fund-3"),
        ("borrower=Walter Finch Co.", "rcf"),
        ("borrower=Walter Finch Co.; facility_name=Term Loan B", "term"),
        ("borrower=Walter Finch Co.; facility_name=Facility B", "term"),
    ] {
        assert_eq!(found(fields), facility, "{fields}");
    }
}

#[test]
fn a_close_second_or_another_agreement_is_a_question() {
    for (fields, candidates) in [
        ("borrower=Brandt Technologies Holdings Corp.", "?tech-22 tech-24"),
        ("borrower=Harlow Mills, Inc.; agreement_date=2021-06-06", "?mills"),
        ("borrower=Harlow Mills, Inc.; agreement_title=Term Loan Agreement", "?mills"),
        ("borrower=Harlow Mills, Inc.; deal_name=Harlow Mills 2019 Revolver", "?mills"),
        ("borrower=Harlow Mills Europe GmbH; identifiers=41234AAB7", "?mills"),
        ("borrower=Harlow Hills, Inc.", "?"),
        ("agreement_date=2022-05-05", "?tech-22"),
        ("", "?"),
    ] {
        assert_eq!(found(fields), candidates, "{fields}");
    }
}
