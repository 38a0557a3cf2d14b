// Focuses a new record's name, unless someone has begun elsewhere. Django's own script would take the focus from them.

if (document.activeElement === document.body) document.querySelector("#content-main #id_name, #id_username")?.focus();
