<?xml version="1.0" encoding="utf-8"?>
{% set root = config.site_url ~ (home.url if home.url != "./" else "") %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ config.theme.language }}">
  <id>{{ root }}</id>
  <title>{{ config.site_name }}</title>
  <subtitle>{{ config.site_description }}</subtitle>
  <author><name>{{ config.site_name }}</name></author>
  <link href="{{ root }}"/>
  <link rel="self" href="{{ root }}feed.xml"/>
  <updated>{{ articles | map(attribute="meta.date") | max | default("1970-01-01") }}T00:00:00Z</updated>
  {% for article in articles | sort(attribute="meta.date", reverse=true) %}
  <entry>
    <id>{{ config.site_url }}{{ article.file.url }}</id>
    <title>{{ article.title }}</title>
    <link href="{{ config.site_url }}{{ article.file.url }}"/>
    <updated>{{ article.meta.date }}T00:00:00Z</updated>
    <summary>{{ article.description }}</summary>
    {% for tag in article.meta.tags %}
    <category term="{{ tag }}"/>
    {% endfor %}
  </entry>
  {% endfor %}
</feed>
