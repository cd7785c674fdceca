({ server }) => {
  const RESTARTED = "textad restarted";
  if (window.textadServer && window.textadServer !== server) {
    // The new server knows nothing of this page's widgets and downloads.
    sessionStorage.setItem(RESTARTED, "yes");
    location.reload();
  }
  if (window.textadServer) return;
  window.textadServer = server;

  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest('[class*="st-key-once-"]')) event.stopPropagation();
  }, true);

  if (sessionStorage.getItem(RESTARTED)) {
    sessionStorage.removeItem(RESTARTED);
    const notice = document.body.appendChild(document.createElement("div"));
    notice.className = "ta-restarted";
    notice.role = "status";
    notice.textContent =
      "textad was restarted, so this page was reloaded. Your marks are safe; a search or upload must be entered again.";
    document.addEventListener("click", () => notice.remove(), { once: true });
  }
}
