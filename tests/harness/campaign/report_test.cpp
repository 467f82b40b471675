// The list of known findings, and the report on a folder.

#include "harness/report/report.h"

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/harness/campaign/folders.h"

namespace shakedown::report {
namespace {

using testing::HasSubstr;

constexpr std::string_view kHostile = "</script></pre><img src=x onerror=alert(1)>]]>&amp;```é";

// Opens the report on a phone and on a dark desktop, and junit.xml with the browser's XML parser.
constexpr std::string_view kProbePage = R"js(<!doctype html>
<iframe src="out/report.html" style="width: 360px; color-scheme: light"></iframe>
<iframe src="out/report.html" style="width: 1200px; color-scheme: dark"></iframe>
<script>
onload = () => {
  const pages = [frames[0].document, frames[1].document].map(page => ({
    first: page.body.firstElementChild.querySelector("h1").textContent,
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    paper: getComputedStyle(page.body).backgroundColor,
    foreign: page.querySelectorAll("script, img, link, [src]").length,
    lines: [...page.querySelectorAll("polyline")].filter(line => line.getBoundingClientRect().height > 50).length,
    dead_links: [...page.links].filter(link => !page.getElementById(link.hash.slice(1))).length,
    text: page.querySelector(".finding.new").textContent,
  }));
  const request = new XMLHttpRequest();
  request.open("GET", "out/junit.xml", false);
  request.send();
  const failures = [...request.responseXML.querySelectorAll("testsuite[failures='1'] > testcase > failure")];
  const json = JSON.stringify({pages, failures: failures.map(failure => failure.textContent)});
  document.documentElement.textContent = json.replace(/[<>&]/g, letter => "\\u00" + letter.charCodeAt().toString(16));
};
</script>)js";

class Reports : public Folders {
 protected:
  Report report(const KnownFindings& known = {}) const { return read_report(at("out"), known).value(); }

  void add_replay(const Finding& finding, std::string_view outcome) const {
    shakedown::Run run;
    run.replays[finding.signature()] = {std::string(outcome), "why"};
    add_run("out", {}, "", run);
  }

  int shell(std::string_view command) const {
    const int status =
        std::system(fmt::format(R"(cd '{}' && PATH='{}':"$PATH" && {})", root, SHAKEDOWN_BINARY_DIR, command).c_str());
    return WEXITSTATUS(status);
  }
};

TEST_F(Reports, TheListHasASignatureAndANoteOnEachLine) {
  write("known",
        "# A comment\r\n\r\ncrash-leak-sweep-00ff  See #12, later.\r\n  crash-leak-clone-1234,Fail\ncrash-a-b-abcd");
  EXPECT_EQ(read_known_findings(at("known")).value(), (KnownFindings{{"crash-leak-sweep-00ff", "See #12, later."},
                                                                     {"crash-leak-clone-1234", "Fail"},
                                                                     {"crash-a-b-abcd", ""}}));
  write("known", "\nthe leak in sweep\n");
  EXPECT_THAT(read_known_findings(at("known")).error(), HasSubstr("known:2: 'the' is not a signature"));
  EXPECT_TRUE(read_known_findings(SHAKEDOWN_SOURCE_DIR "/ci/known-findings.txt"));
}

TEST_F(Reports, AFindingIsFixedOnlyWhenAReplayShowsThatItIsGone) {
  const KnownFindings known = {{bug("").signature(), "a note"}};
  add_run("out", {bug("")});
  EXPECT_EQ(report().headline(), "1 new finding");
  EXPECT_EQ(report(known).headline(), "No new finding, 1 known");
  EXPECT_THAT(as_junit(report(known)), HasSubstr(R"(<skipped message="a note">)"));
  for (const char* outcome : {"reproduces", "fails differently"}) {
    add_replay(bug(""), outcome);
    EXPECT_EQ(report().verdict(), Report::Verdict::kRed) << outcome;
  }
  add_run("out", {});
  EXPECT_EQ(report().verdict(), Report::Verdict::kRed);
  add_replay(bug(""), "cannot judge");
  EXPECT_EQ(report().headline(), "1 new finding");
  EXPECT_THAT(as_markdown(report()), HasSubstr("A replay cannot judge it: why."));
  EXPECT_EQ(report(known).headline(), "No new finding, 1 not seen");
  add_replay(bug(""), "gone");
  EXPECT_EQ(report().headline(), "No new finding, 1 fixed");

  add_replay(bug(""), "gone");
  EXPECT_EQ(report().headline(), "No new finding");
  EXPECT_EQ(report(known).headline(), "No new finding, 1 fixed");

  // Once it has been found fixed, a case that has grown too old to judge does not open it again.
  ASSERT_TRUE(mark_finding(at("out/findings/" + bug("").signature()), Standing::kGone));
  for (int night = 0; night < 2; ++night) {
    add_replay(bug(""), "cannot judge");
    EXPECT_EQ(report().headline(), "No new finding");
  }
}

TEST_F(Reports, TheSummaryIsNeverTooLongForGitHub) {
  shakedown::Run failed;
  failed.error = "the target gave up\n" + std::string(2 << 20, '`');
  add_run("out", {bug("a"), bug("b")}, "", failed);
  const std::string summary = as_markdown(report({{bug("a").signature(), std::string(1 << 20, 'n')}}));
  EXPECT_LT(summary.size(), 1U << 20);
  EXPECT_THAT(summary, testing::AllOf(HasSubstr("failed: the target gave up\n"), HasSubstr(bug("b").signature()),
                                      testing::EndsWith("report.html has more.\n")));
}

TEST_F(Reports, WhatCannotBeReplayedIsNeverCalledFixed) {
  add_run("out", {bug("")});
  ASSERT_TRUE(mark_finding(at("out/findings/" + bug("").signature()), Standing::kFlaky));
  EXPECT_EQ(report().verdict(), Report::Verdict::kRed);
  EXPECT_THAT(as_markdown(report()), HasSubstr("**new**, flaky"));
  add_replay(bug(""), "flaky");
  EXPECT_EQ(report({{bug("with no case").signature(), ""}}).in(Entry::Group::kUnseen).size(), 2U);
}

TEST_F(Reports, AFolderWhereNothingHasRunIsNotGreen) {
  ASSERT_TRUE(make_folder(at("out/findings")));
  EXPECT_THAT(as_junit(report()), HasSubstr(R"(<error message="No case was run.">)"));
  EXPECT_EQ(shell("shakedown report out >log"), 2);
}

TEST_F(Reports, CheckCanBeReportedOn) {
  write("in/shift.comp", "#version 450\nbuffer B { uint w[]; };\nvoid main() { w[0] = w[1] >> 0u; }\n");
  write("in/bad.comp", "nonsense");
  ASSERT_EQ(shell("shakedown check in --road own --fault shift-by-zero-is-zero --out out >log"), 1);
  ASSERT_EQ(shell("shakedown report out --json >log"), 1);
  EXPECT_EQ(nlohmann::json::parse(read("log"))["new"].size(), 1U);
  EXPECT_THAT(read("out/summary.md"), testing::ContainsRegex("```diff\n[^`]*\n-[^\n]*ushr"));
  EXPECT_THAT(read("out/report.html"),
              testing::AllOf(HasSubstr("w[1] &#62;&#62; 0u"), HasSubstr("<td>in/bad.comp<td>invalid"),
                             HasSubstr("shakedown repro findings/behaviour-")));
}

TEST_F(Reports, ABrowserShowsHostileTextAsTextOnAnyScreen) {
  Finding finding = bug("");
  finding.detail = kHostile;
  add_run("out", {finding, bug("known")},
          fmt::format("// {}\x01\xff\xef\xbf\xbf{}\r\n", kHostile, std::string(300, 'x')));
  ASSERT_TRUE(write_report(at("out"), report({{bug("known").signature(), std::string(kHostile)}})));
  EXPECT_THAT(read("out/summary.md"), HasSubstr(fmt::format("``````\n{}\n``````\n", kHostile)));

  if (shell("command -v chromium >log") != 0) GTEST_SKIP() << "chromium is missing; `ci/install test` installs it";
  write("probe.html", kProbePage);
  // It will not start as root with its sandbox on.
  ASSERT_EQ(
      shell(fmt::format("chromium --headless --disable-gpu --no-first-run --disable-background-networking "
                        "--disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
                        "--allow-file-access-from-files {} --dump-dom \"file://$PWD/probe.html\" >dom 2>log",
                        geteuid() == 0 ? "--no-sandbox" : "")),
      0)
      << read("log");
  const std::string dom = read("dom");
  const nlohmann::json seen = nlohmann::json::parse(dom.substr(dom.find('{'), dom.rfind('}') + 1 - dom.find('{')));
  const auto stays_text = HasSubstr(fmt::format("// {}{}x", kHostile, std::string(5, '?')));
  for (const nlohmann::json& page : seen["pages"]) {
    EXPECT_EQ(page["first"], "1 new finding, 1 known");
    EXPECT_EQ(page["overflows"], false);
    EXPECT_EQ(page["foreign"], 0);
    EXPECT_EQ(page["lines"], 2);
    EXPECT_EQ(page["dead_links"], 0);
    EXPECT_THAT(page["text"].get<std::string>(), stays_text);
  }
  EXPECT_NE(seen["pages"][0]["paper"], seen["pages"][1]["paper"]);
  EXPECT_THAT(seen["failures"].get<std::vector<std::string>>(), testing::ElementsAre(stays_text));
}

}  // namespace
}  // namespace shakedown::report
