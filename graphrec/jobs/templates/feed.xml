<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ identifier(slug).urn }}</id>
<title>Papers for {{ reader }}</title>
<updated>{{ updated.isoformat(timespec="seconds") }}</updated>
<author><name>graphrec</name></author>
{% for digest in digests %}
{% set time = digest.time.isoformat(timespec="seconds") %}
{% if digest.empty and loop.first %}
<entry>
<id>{{ identifier(slug, digest.id).urn }}</id>
<title>{{ digest | subject }}</title>
<updated>{{ time }}</updated>
<content>{{ digest.note }}</content>
</entry>
{% endif %}
{% for entry in digest.entries %}
{% set paper = entry.paper %}
<entry>
<id>{{ identifier(slug, digest.id, entry.rank).urn }}</id>
<title>{{ "Retracted: " if paper.retracted }}{{ paper | headline }}</title>
<updated>{{ time }}</updated>
{% if paper.link %}
<link href="{{ paper.link | url }}"/>
{% endif %}
{% if entry.strength %}
<category term="{{ entry.strength }}" label="{{ entry.strength | match }}"/>
{% endif %}
{% if entry.discovery %}
<category term="discovery" label="Discovery"/>
{% endif %}
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
<p>{{ paper | byline }}</p>
<p><em>{{ entry | why }}</em></p>
{% if paper.abstract %}
<p>{{ paper.abstract | truncate(600, end="…") }}</p>
{% endif %}
{% if paper.resolver_link %}
<p><a href="{{ paper.resolver_link | url }}">Find at your library</a></p>
{% endif %}
</div></content>
</entry>
{% endfor %}
{% endfor %}
</feed>
