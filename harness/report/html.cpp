#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "harness/lifetimes/words.h"
#include "harness/markup.h"
#include "harness/report/figures.h"
#include "harness/report/page_style.h"
#include "harness/report/plots.h"
#include "harness/report/report.h"
#include "passes/pass.h"

namespace shakedown::report {
namespace {

constexpr size_t kMaxInputsShown = 500;

struct GroupWords {
  Entry::Group group;
  std::string_view heading;
  std::string_view lead;
};

constexpr auto kGroupWords = std::to_array<GroupWords>({
    {Entry::Group::kNew, "New",
     "Run the commands in this page's folder. To accept a finding, put its signature in the list of known findings."},
    {Entry::Group::kKnown, "Known", "These are in the list, and still there."},
    {Entry::Group::kFixed, "Fixed", "Their cases no longer fail. Any that is in the list can be taken out."},
    {Entry::Group::kUnseen, "Not seen", "Nothing shows whether these are still there."},
});

std::string coloured_diff(std::string_view diff) {
  std::string text;
  while (!diff.empty()) {
    const std::string_view line = diff.substr(0, std::min(diff.find('\n'), diff.size() - 1) + 1);
    diff.remove_prefix(line.size());
    const std::string_view tag = line[0] == '+' ? "ins" : line[0] == '-' ? "del" : line[0] == '@' ? "small" : "";
    text += tag.empty() ? html_lines(line) : fmt::format("<{0}>{1}</{0}>", tag, html_lines(line));
  }
  return text;
}

std::string evidence_of(const Entry& entry) {
  std::string excerpts;
  for (const auto& [title, language, text] : entry.excerpts) {
    excerpts += fmt::format("<div><h4>{}</h4><pre>\n{}</pre></div>\n", html(title),
                            language == "diff" ? coloured_diff(text) : html_lines(text));
  }
  return fmt::format(R"(<h4>What happened</h4><pre class="wrap">{}</pre>
<div class="pair">
{}</div>
<h4>Replay</h4><pre class="wrap whole">{}</pre>
)",
                     html_lines(entry.detail), excerpts, html(entry.command));
}

std::string card_of(const Entry& entry) {
  std::string head = fmt::format("<h3>{}</h3>", html(entry.title));
  if (!entry.oracle.empty()) head += fmt::format(R"( <span class="tag">{}</span>)", html(entry.oracle));
  if (entry.cases > 0) head += fmt::format(R"( <span class="tag">{}</span>)", grouped_count(entry.cases, "case"));
  if (entry.is_flaky) head += R"( <span class="tag flaky">flaky</span>)";
  std::string lines;
  if (entry.title != entry.signature)
    lines += fmt::format(R"(<p><code class="whole">{}</code></p>)", html(entry.signature));
  if (!entry.note.value_or("").empty()) lines += fmt::format(R"(<p class="note">{}</p>)", html(*entry.note));
  if (!entry.remark.empty()) lines += fmt::format("<p>{}</p>", html(entry.remark));

  const std::string attributes =
      fmt::format(R"(class="finding {}" id="{}")", name_of(entry.group), html(entry.signature));
  if (entry.command.empty()) return fmt::format("<div {}>{}{}</div>\n", attributes, head, lines);
  if (entry.group == Entry::Group::kNew) {
    return fmt::format("<details {} open><summary>{}</summary>{}\n{}</details>\n", attributes, head, lines,
                       evidence_of(entry));
  }
  return fmt::format("<details {}><summary>{}{}</summary>\n{}</details>\n", attributes, head, lines,
                     evidence_of(entry));
}

std::string targets_of(const Tally& tally) {
  if (tally.targets.empty()) return "";
  HtmlTable table(1, {"Target", "Cases", "Cases/s", "Conclusive", "Rejected"});
  for (const TargetSummary& target : tally.targets) {
    table.add({target.name, grouped(target.cases), fmt::format("{:.0f}", target.rate_over(target.seconds)),
               percent(target.conclusive, target.cases), percent(target.rejected, target.cases)});
  }
  return table.text();
}

// In the order of the pipeline. Those that this build lacks come last.
std::string passes_of(const Reach& reach) {
  if (std::ranges::all_of(reach.passes, [](const auto& pass) { return pass.second.runs == 0; })) return "";
  HtmlTable table(1, {"Pass", "Runs", "Changes", "Garbage"});
  const auto add = [&](std::string_view name, const Reach::PassWork& work) {
    table.add({name, grouped(work.runs), grouped(work.changes), lifetimes::size_in_words(work.garbage_bytes)});
  };
  std::map<std::string, Reach::PassWork> left = reach.passes;
  for (const Pass& pass : all_passes()) {
    if (const auto work = left.extract(std::string(pass.name))) add(pass.name, work.mapped());
  }
  for (const auto& [name, work] : left) add(name, work);
  return fmt::format("<p>Garbage is what a pass left unreachable, for a sweep to free.{}</p>\n{}",
                     reach.rules.empty()
                         ? ""
                         : fmt::format(" {} of {} algebraic rules fired.", reach.rules_fired(), reach.rules.size()),
                     table.text());
}

std::string causes_of(const Tally& tally) {
  const auto causes = tally.reach.commonest_causes();
  if (causes.empty()) return "<p>No case was inconclusive.</p>\n";
  HtmlTable table(1, {"Cause", "Cases", "Share"});
  for (const auto& [cases, cause] : causes) table.add({cause, grouped(cases), percent(cases, tally.cases)});
  return fmt::format(
      "<p>Structure and ownership held, but no input gave a defined run to compare.</p>\n"
      "<div class=\"prose\">{}</div>\n",
      table.text());
}

std::string unjudged_of(const std::vector<Run>& runs) {
  HtmlTable table(3, {"Input", "Verdict", "Reason"});
  size_t count = 0;
  for (const Run& run : runs) {
    for (const auto& [file, verdict, reason] : run.unjudged) {
      if (++count <= kMaxInputsShown) table.add({file, verdict, reason.substr(0, reason.find('\n'))});
    }
  }
  if (count == 0) return "";
  return fmt::format("{}{}", table.text(),
                     count > kMaxInputsShown
                         ? fmt::format("<p>And {} more, which junit.xml has.</p>\n", count - kMaxInputsShown)
                         : "");
}

}  // namespace

std::string as_html(const Report& report) {
  std::string links;
  std::string sections;
  const auto add_section = [&](std::string_view id, std::string_view heading, std::string_view content) {
    if (content.empty()) return;
    links += fmt::format("<a href=\"#{}\">{}</a> ", id, heading);
    sections += fmt::format("<h2 id=\"{}\">{}</h2>\n{}", id, heading, content);
  };
  for (const auto& [group, heading, lead] : kGroupWords) {
    std::string cards;
    for (const Entry* entry : report.in(group)) cards += card_of(*entry);
    if (!cards.empty()) add_section(name_of(group), heading, fmt::format("<p>{}</p>\n{}", lead, cards));
  }
  add_section("progress", "Progress", plots_of(report.runs));
  add_section("targets", "Targets", targets_of(report.tally));
  add_section("passes", "Passes", passes_of(report.tally.reach));
  add_section("inconclusive", "Inconclusive", causes_of(report.tally));
  add_section("inputs", "Inputs not judged", unjudged_of(report.runs));

  std::string remarks;
  for (const std::string& problem : report.problems)
    remarks += fmt::format("<li class=\"bad\">{}</li>", html_lines(problem));
  for (const std::string& note : report.notes) remarks += fmt::format("<li>{}</li>", html(note));
  const std::string body = fmt::format(R"(<header class="{}"><h1>{}</h1>
<p>{}<br><small>{}</small></p>{}</header>
<nav>{}</nav>
{})",
                                       name_of(report.verdict()), report.headline(), report.effort(), report.history,
                                       remarks.empty() ? "" : fmt::format("<ul>{}</ul>", remarks), links, sections);
  return html_page("shakedown: " + report.headline(), kPageStyle, body);
}

}  // namespace shakedown::report
