//! A stricter policy, from a run to a second look; and payments, from due to downloaded.

use super::driver::{Browser, ENTER};

#[tokio::test]
async fn a_run_sends_a_booked_notice_for_a_second_look_and_payments_are_exported() {
    let Some(browser) = Browser::at_demo("checker").await else { return };
    browser.visit("/reprocess").await;
    browser.click("[data-opens=new-run]").await;
    browser.click("[name=status] [value=posted]").await;
    browser.fill("[name=policy]", "checks.gate = 1.0").await;
    browser.click("#new-run .primary").await;
    browser.sees("h1", "Finished").await;
    // The page loads afresh when the run ends.
    browser.find("#found:not([data-live])").await;
    let id = browser.find("[name=document]").await.attr("value").await.unwrap().unwrap();
    browser.click("[name=document]").await;
    browser.fill("[name=reason]", &format!("A higher gate{ENTER}")).await;
    browser.sees(".toast", "1 sent to the queue").await;

    browser.visit(&format!("/documents/{id}")).await;
    browser.sees(".evidence", "asks for a second look").await;
    browser.fill("[name=reason]", "Read against the original").await;
    browser.click(".decision .primary").await;
    browser.sees(".toast", &format!("{id} stays on the books")).await;

    browser.visit("/exports?from=2025-01-01").await;
    browser.click("[data-opens=pay]").await;
    browser.click("#pay .primary").await;
    browser.sees(".toast", "Run P1 is ready").await;
    browser.find("[href='/api/v1/payment-runs/P1/file?format=csv']").await;
}
