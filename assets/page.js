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
