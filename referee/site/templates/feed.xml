<?xml version="1.0" encoding="utf-8"?>
{% import "parts.html" as part %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language }}">
  <id>urn:island-referee:{{ (site.configuration.site.url or title)|model_slug }}:{{ language }}</id>
  <title>{{ title|xml }} · {{ _("Past games") }}</title>
  <author><name>{{ title|xml }}</name></author>
  <link rel="self" href="{{ url('pages.feed') }}"/>
  <link href="{{ url('pages.past') }}"/>
  <updated>{{ (games[0].public_at if games else 0)|iso }}</updated>
  {% for public_at, summary in games if not visit().hidden.game(summary.id) %}
  {% set winners = summary.seats|selectattr("won")|list %}
  <entry>
    <id>urn:island-referee:game:{{ summary.id }}:{{ language }}</id>
    <title>{% filter striptags|xml %}{{ words_of(summary.game).title }} · {{ part.verdict(summary.game, summary.source, summary.cancelled, winners) }} {{ part.origin(summary.source) }}{% endfilter %}</title>
    <link href="{{ url('pages.game', game=summary.id) }}"/>
    <updated>{{ public_at|iso }}</updated>
    <summary>{% filter striptags|xml %}{{ _("Won by %(names)s.", names=part.names(winners)) if winners else part.names(summary.seats) }}{% endfilter %}</summary>
  </entry>
  {% endfor %}
</feed>
