// Buys the bike in a frame as wide as the address says, and leaves what it saw in <output>.
"use strict";

(async () => {
  const frame = Object.assign(document.createElement("iframe"), { width: location.search.slice(1), height: "560" });
  /** @type {string[]} */
  const found = [];

  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLInputElement[]} */ ([...(frame.contentDocument?.querySelectorAll(selector) ?? [])]);

  /** Waits for an element, and notes if it is out of view. @param {string} selector */
  async function shown(selector) {
    for (let tries = 0; all(selector).length === 0 || all(".pending").length > 0; tries++) {
      if (tries > 3000) throw new Error(`no ${selector} in ${all("body")[0]?.innerText}`);
      await new Promise((wake) => setTimeout(wake, 20));
    }
    const element = all(selector)[0];
    const [box, page] = [element.getBoundingClientRect(), element.ownerDocument];
    const atItsFoot = page.elementFromPoint(box.left + box.width / 2, box.bottom - 4);
    if (!element.contains(atItsFoot)) found.push(`${selector} is hidden`);
    if (page.documentElement.scrollWidth > page.documentElement.clientWidth) found.push("too wide");
    return element;
  }

  /** @param {string[]} texts */
  function say(...texts) {
    for (const text of texts) {
      all("[name=text]")[0].value = text;
      all("#say button")[0].click();
      all("#say button")[0].click();
    }
    return shown("li:last-child");
  }

  /** @param {string} path */
  const load = (path) => new Promise((loaded) => document.body.append(Object.assign(frame, { src: path, onload: loaded })));

  try {
    await load("/");
    const hostile = `<img src=x onerror="top.ran=1"></li><b>${"w".repeat(200)}`;
    await say(hostile);
    found.push(`as text ${all(".buyer")[0].textContent === hostile && all("img, b").length === 0 && !("ran" in window)}`);
    found.push((await say("What size is it?")).innerText.split("\n")[0]);
    await say("hi", "anyone there");
    found.push(`both arrived ${all(".buyer").at(-1)?.textContent === "hi\nanyone there"}`);
    for (const text of ["hm", "let me think", "it is a lot"]) await say(text);

    all("#offer [name=amount]")[0].value = "430";
    const offer = all("#offer button")[0];
    offer.click();
    offer.click();
    await shown("#accept:has([value='480']) button");
    found.push(`offered ${all(".buyer").filter((message) => message.innerText.includes("430")).length}`);

    const accept = all("#accept button")[0];
    const { x, y, width, height } = accept.getBoundingClientRect();
    accept.click();
    const buy = await shown("#buy button");
    if (buy.ownerDocument.elementFromPoint(x + width / 2, y + height / 2)?.closest("button")) found.push("a double tap presses");
    found.push(buy.innerText, `local time ${!/UTC/.test(all("time")[0].innerText)}`);
    buy.click();
    found.push((await shown("p.card")).innerText);
    await load("/");
    found.push((await shown("p.card")).innerText);
  } catch (error) {
    found.push(String(error));
  }
  document.querySelectorAll("output")[0].textContent = found.join("; ").replaceAll("\n", " ");
  await fetch("/done");
})();
