({ name, fresh, known, seconds }) => {
  const stored = () => document.cookie.match(new RegExp(`(?:^|; )${name}=([0-9a-f]{48})(?:;|$)`))?.[1];
  // Another tab may have set it first. Its secret stands, so that both tabs are one visitor.
  const secret = stored() ?? known ?? fresh;
  document.cookie = `${name}=${secret}; path=/; max-age=${seconds}; samesite=lax`
    + (location.protocol === "https:" ? "; secure" : "");
  if (secret === known) return sessionStorage.removeItem(name);
  // Only once for a secret: a proxy that drops cookies would otherwise have the page reload for ever.
  if (stored() && sessionStorage.getItem(name) !== secret) {
    sessionStorage.setItem(name, secret);
    location.reload();
  }
}
