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
