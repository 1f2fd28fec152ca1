use loans::Policy;

use crate::desk::{Desk, FIRST_INTEREST, date};

#[test]
fn a_policy_changes_only_what_it_names() {
    let mut desk = Desk::drawn("");
    desk.policy = toml::from_str("[tolerances]\ninterest = 5.50").unwrap();
    desk.passes(&format!("{FIRST_INTEREST}; amount=306672.17"));
    assert_eq!(desk.faults(&format!("{FIRST_INTEREST}; amount=306672.18")), ["interest-amount"]);
    assert_eq!((desk.policy.gate, desk.policy.embargoes), (0.75, Policy::default().embargoes));
}

#[test]
fn a_policy_survives_being_stored() {
    let policy: Policy = toml::from_str("[[embargoes]]\ncountry = 'Ruritania'\nfrom = 2024-01-31").unwrap();
    assert_eq!(policy.embargoes[0].from, Some(date("2024-01-31")));
    assert_eq!(serde_json::from_str::<Policy>(&serde_json::to_string(&policy).unwrap()).unwrap(), policy);
}

#[test]
fn a_bad_value_or_an_unknown_key_is_refused_with_its_line() {
    for (text, cause) in [
        ("\ngate = 75", "at most 1"),
        ("\ngate = nan", "at most 1"),
        ("\nsign_off = false", "unknown field"),
        ("[tolerances]\nfee = -1", "from 0"),
        ("[[embargoes]]\nfrom = 'soon'\ncountry = 'Ruritania'", "not a date"),
    ] {
        let message = toml::from_str::<Policy>(text).unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains(cause), "{message}");
    }
}
