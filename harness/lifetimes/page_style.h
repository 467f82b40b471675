// The style sheet and the script of the page. All but the filter works without the script.

#pragma once

#include <string_view>

namespace shakedown::lifetimes {

inline constexpr std::string_view kPageStyle = R"(
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #59636e; --line: #d8dee4; --wash: #f4f6f8;
  --live: #2f6fbd; --garbage: #e08a1e; --peak: #c9d1da; --bad: #c4262e }
@media (prefers-color-scheme: dark) {
  :root { --paper: #11151a; --ink: #e3e8ee; --faint: #98a3af; --line: #2f3741; --wash: #1a2028;
    --live: #5b9be6; --garbage: #f0a848; --peak: #414b57; --bad: #ff7b78 } }
* { box-sizing: border-box }
body { max-width: 64rem; margin: 0 auto; padding: 1rem 1rem 4rem; background: var(--paper); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: .5rem 0 0 } h2 { font-size: 1.15rem; margin: 2.2rem 0 0 }
p { margin: .3rem 0 .8rem; color: var(--faint) } a { color: var(--live) } nav a { margin-right: .8rem; white-space: nowrap }
small { color: var(--faint); font-size: inherit } .bad { color: var(--bad) }
.live { background: var(--live) } .garbage { background: var(--garbage) } .peak { background: var(--peak) }
.key { display: inline-block; width: .75em; height: .75em; margin-right: .3em; border-radius: 2px }
.axis { display: flex; justify-content: space-between; gap: 1rem; color: var(--faint); font-size: .8rem }
.chart { display: flex; height: 13rem; border: solid var(--line); border-width: 1px 0 }
.chart div { flex: 1; display: flex; flex-direction: column-reverse; min-width: 0;
  border-right: .5px solid var(--paper) }
.chart div:hover { background: var(--wash); filter: brightness(1.15) }
.row { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 40%) 5.5rem; gap: 0 .8rem; align-items: center;
  padding: .15rem 0; font-size: .875rem }
.row > :nth-child(3) { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.steps .row { grid-template-columns: 14rem minmax(0, 1fr) 5.5rem }
.row:hover { background: var(--wash) }
.bar { display: flex; height: .7rem }
summary { cursor: pointer; list-style: none } summary::-webkit-details-marker { display: none }
.name { padding-left: calc(1em + var(--depth, 0) * .9em); text-indent: -1em }
.name::before { content: ""; display: inline-block; width: 1em; text-indent: 0; color: var(--faint) }
summary > .name::before { content: "\25B8" } [open] > summary > .name::before { content: "\25BE" }
.steps .name { padding: 0; text-indent: 0 } .steps .name::before { content: none }
ul { padding-left: 1.2rem }
.scroll { overflow-x: auto; margin: .3rem 0 .8rem } #sites .scroll { margin-left: 1em }
table { border-collapse: collapse; font-size: .85rem; white-space: nowrap; font-variant-numeric: tabular-nums }
th, td { padding: .15rem 1.2rem .15rem 0; text-align: left; border-bottom: 1px solid var(--line) }
th { color: var(--faint); font-weight: 500 } .number { text-align: right }
input { width: 100%; margin-bottom: .6rem; padding: .4rem .6rem; font: inherit; color: inherit; background: var(--wash);
  border: 1px solid var(--line); border-radius: 6px }
@media (max-width: 40rem) {
  .row, .steps .row { grid-template-columns: minmax(0, 1fr) auto; padding: .25rem 0 }
  .chart div { border: 0 }
  .bar { grid-area: 2 / 1 / 3 / 3; height: .35rem } }
)";

inline constexpr std::string_view kPageScript = R"(
const filter = document.getElementById("filter");
filter.hidden = false;
filter.oninput = () => {
  const words = filter.value.toLowerCase().split(" ");
  for (const site of document.querySelectorAll("#sites > details")) {
    const text = site.textContent.toLowerCase();
    site.hidden = !words.every(word => text.includes(word));
  }
};
)";

}  // namespace shakedown::lifetimes
