// Conveniences only: every page works without this file.

for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = button.parentElement.querySelector("code").textContent;
    button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

// A form marked data-once ignores a double click.
for (const form of document.querySelectorAll("[data-once]")) {
  let sentAt = -Infinity;
  form.addEventListener("submit", event => {
    if (event.timeStamp - sentAt < 5000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

// A line marked data-counts shows how much of its limit a box has used. Like the server, it counts code points.
for (const counter of document.querySelectorAll("[data-counts]")) {
  const box = document.getElementById(counter.dataset.counts), limit = Number(counter.dataset.limit);
  const count = () => {
    const used = [...box.value].length;
    counter.textContent = `${used.toLocaleString("en")} of ${limit.toLocaleString("en")} characters`;
    counter.classList.toggle("errorlist", used > limit);
  };
  box.addEventListener("input", count);
  count();
}

// The play page's panels stay open and scrolled as they were before the last move. A phone opens one at a time.
const narrow = matchMedia("(max-width: 56rem)");
for (const aside of document.querySelectorAll("[data-panels]")) {
  const panels = [...aside.querySelectorAll(":scope > details")], scrolling = [aside, ...aside.querySelectorAll(".panel")];
  const arrange = opened => {
    for (const panel of panels) {
      panel.name = narrow.matches ? "panels" : "";
      panel.open = opened?.includes(panel.id) ?? !narrow.matches;
    }
  };
  const before = JSON.parse(sessionStorage.getItem(location.pathname));
  arrange(before?.opened);
  scrolling.forEach((box, place) => (box.scrollTop = before?.tops[place] ?? 0));
  narrow.addEventListener("change", () => arrange());
  addEventListener("pagehide", () => {
    const opened = panels.filter(panel => panel.open).map(panel => panel.id);
    sessionStorage.setItem(location.pathname, JSON.stringify({ opened, tops: scrolling.map(box => box.scrollTop) }));
  });
}

// An opened tool moves to the head of the list, so its form is brought into sight.
for (const summary of document.querySelectorAll(".tools summary")) {
  summary.addEventListener("click", () => setTimeout(() => {
    summary.parentElement.querySelector("[open] :is(.field > :is(input, select), button)")?.focus();
  }));
}

// A part marked data-live is fetched again every few seconds, unless the visitor is using it.
async function refresh(part) {
  const inUse = () => part.contains(document.activeElement) || part.querySelector("details[open]");
  if (!document.hidden && !inUse()) {
    const response = await fetch(location.pathname).catch(() => null);
    if (response?.redirected) return;
    if (response?.ok) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const fresh = page.getElementById(part.id);
      if (!fresh) return location.reload();
      if (!inUse() && fresh.textContent !== part.textContent) part.replaceChildren(...fresh.childNodes);
    }
  }
  setTimeout(refresh, 3000, part);
}

for (const part of document.querySelectorAll("[data-live]")) setTimeout(refresh, 3000, part);
