// Adding members without a round trip, which would lose the files that have been chosen.
import { asYouType } from "./elements.js";
import { addFinder } from "./finder.js";

const userIds = (form) => form.elements.user_ids.value.split(/[\s,;]+/).filter(Boolean);

function markListeners(form) {
  for (const button of form.querySelectorAll(".person")) button.ariaPressed = userIds(form).includes(button.value);
}

function toggleListener(form, id) {
  const others = userIds(form).filter((each) => each !== id);
  form.elements.user_ids.value = (userIds(form).includes(id) ? others : [...others, id]).join(", ");
  markListeners(form);
}

function addMember(form) {
  const members = form.querySelectorAll(".member");
  const member = members[0].cloneNode(true);
  for (const part of member.querySelectorAll("*")) {
    for (const attribute of part.attributes) attribute.value = attribute.value.replace("members-0-", `members-${members.length}-`);
    if (part.matches("input, textarea")) part.value = "";
  }
  members[members.length - 1].after(member);
  addFinder(member.querySelector(".finder"));
  member.querySelector("input").focus();
}

export function improveGroupForm() {
  const form = document.getElementById("group");
  const listeners = document.getElementById("listeners");
  if (listeners) {
    form.elements.search.hidden = true;
    form.elements.find.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    asYouType(form.elements.find, listeners.dataset.url, (html) => {
      listeners.innerHTML = html;
      markListeners(form);
    });
    form.elements.user_ids.addEventListener("input", () => markListeners(form));
    markListeners(form);
  }
  form.addEventListener("submit", (event) => {
    const { name, value } = event.submitter ?? {};
    if (name === "add_member") addMember(form);
    else if (name === "add_id") toggleListener(form, value);
    else return;
    event.preventDefault();
  });
}
