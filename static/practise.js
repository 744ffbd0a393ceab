// The forms are replaced whole. This keeps the reader's place in them, and says aloud what is new.

let scrolled = 0;
let said = [];
const toSay = () => [...document.querySelectorAll("[data-speak]")].map((part) => part.innerText);

document.addEventListener("htmx:config:request", () => {
  scrolled = document.querySelector("[data-keep-scroll]")?.scrollTop;
  said = toSay();
});

document.addEventListener("htmx:finally:request", (event) => {
  if (!event.detail.ctx.sourceElement?.matches("#practice, #homework")) return;
  document.querySelector("[data-keep-scroll]")?.scrollTo(0, scrolled);
  const news = toSay().filter((words) => !said.includes(words));
  document.getElementById("spoken").textContent = (news.length ? news : toSay()).join(" ");
  if (news.length) document.querySelector("#figures .wrong")?.scrollIntoView({ block: "nearest" });
  const newest = [...document.querySelectorAll("[data-speak]")].find((part) => news.includes(part.innerText));
  (newest?.closest(".verdict") ?? newest)?.scrollIntoView({ block: "nearest" });
  document.getElementById("answer")?.select();
});

// A figure is kept as soon as it is typed, so that a look at another page loses none.
document.addEventListener("change", ({ target: { form } }) => {
  if (form?.id !== "homework") return;
  const body = new URLSearchParams(new FormData(form));
  body.set("do", "keep");
  body.delete("line");
  fetch(form.getAttribute("action"), { method: "POST", body, keepalive: true }).catch(sayServerIsGone);
});
