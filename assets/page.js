() => {
  if (window.textadGuarded) return;
  window.textadGuarded = true;
  const RESTARTED = "textad restarted";

  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest('[class*="st-key-once-"]')) event.stopPropagation();
  }, true);

  // A server that has lost this tab's session knows nothing of its widgets and downloads, nor of its hidden picture.
  const app = document.querySelector('[data-testid="stApp"]');
  new MutationObserver(async () => {
    const picture = document.querySelector(".st-key-script-session img");
    if (app.dataset.testConnectionState !== "CONNECTED" || !picture) return;
    if ((await fetch(picture.src, { cache: "no-store" })).status !== 404) return;
    sessionStorage.setItem(RESTARTED, "yes");
    location.reload();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });

  // Plotly lets a map's labels collide. Of two, the smaller theme's gives way, at any width and zoom.
  const spreadLabels = () => document.querySelectorAll(".js-plotly-plot").forEach((plot) => {
    const shown = [];
    for (const label of plot.querySelectorAll(".annotation")) {
      const box = label.getBoundingClientRect();
      const hit = shown.some((other) =>
        box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom);
      label.style.visibility = hit ? "hidden" : "";
      if (!hit) shown.push(box);
    }
  });
  let waiting;
  new MutationObserver(() => {
    clearTimeout(waiting);
    waiting = setTimeout(spreadLabels, 50);
  }).observe(app, { childList: true, subtree: true });

  if (sessionStorage.getItem(RESTARTED)) {
    sessionStorage.removeItem(RESTARTED);
    const notice = document.body.appendChild(document.createElement("div"));
    notice.className = "ta-restarted";
    notice.role = "status";
    notice.textContent = "textad was restarted or out of reach, so this page was reloaded. "
      + "Your marks are safe; a search or an upload must be entered again.";
    document.addEventListener("click", () => notice.remove(), { once: true });
  }
}
