//! axe-core finds nothing on any page, in either theme.

use serde_json::json;

use super::driver::Browser;

const CHECK: &str = "
    document.documentElement.dataset.theme = arguments[0];
    return axe.run({ rules: { 'target-size': { enabled: true } } }).then(({ violations }) =>
        violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.target} ${node.failureSummary}`)));";

async fn faults(browser: &Browser, axe: &str) -> Vec<String> {
    let (page, mut faults) = (browser.client.current_url().await.unwrap(), Vec::new());
    browser.run(axe, vec![]).await;
    for theme in ["light", "dark"] {
        let found = browser.run(CHECK, vec![json!(theme)]).await;
        faults.extend(found.as_array().unwrap().iter().map(|fault| format!("{} ({theme}) {fault}", page.path())));
    }
    faults
}

#[tokio::test]
async fn every_page_passes_an_accessibility_check() {
    let Some(axe) = testkit::axe_core() else { return };
    let Some(browser) = Browser::at_demo("admin").await else { return };
    let (axe, mut found) = (std::fs::read_to_string(axe).unwrap(), Vec::new());
    for document in ["08-interest", "04-drawdown-too-large", "06-drawdown-new", "amendment", "quillmoor"] {
        browser.review(document).await;
        found.extend(faults(&browser, &axe).await);
    }

    browser.visit("/facilities").await;
    let facility = browser.find(".opens").await.attr("href").await.unwrap().unwrap();
    let tabs = ["", "/ledger", "/terms", "/standing", "/clauses?q=prepayment"].map(|tab| format!("{facility}{tab}"));
    let lists = ["/queue", "/documents?kind=fee", "/facilities", "/changes", "/search?q=fee", "/audit?subject=D2"];
    let others = [
        "/upload",
        "/drift",
        "/exports",
        "/reprocess",
        "/overview",
        "/reference",
        "/account",
        "/no-such-page",
        "/people",
    ];
    for path in tabs.iter().map(String::as_str).chain(lists).chain(others) {
        browser.visit(path).await;
        found.extend(faults(&browser, &axe).await);
    }
    browser.click("[data-opens=add]").await;
    found.extend(faults(&browser, &axe).await);
    browser.click("#add [data-closes]").await;
    browser.sign_out().await;
    found.extend(faults(&browser, &axe).await);
    assert!(found.is_empty(), "{}", found.join("\n"));

    browser.run("document.querySelector('.labelled span').remove()", vec![]).await;
    assert!(faults(&browser, &axe).await.iter().any(|fault| fault.contains("label:")), "the check cannot fail");
}
