({ turn }) => {
  if (window.textadTurn === turn) return;
  window.textadTurn = turn;
  document.querySelector(".st-key-text-list")?.scrollIntoView();
}
