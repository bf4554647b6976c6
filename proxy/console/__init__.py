"""The console: pages rendered on the server, over the admin port's `Desk`.

site       from a request to a page: sessions, forgery checks, errors, assets
sessions   sign-ins, kept in the log's database
visit      what a page is given, and the sealed links between pages
pages/     one module for each part of the console
render     the template environment
hostile    how stored text is shown
charts     the overview's geometry
graph      a trace's geometry
timeline   a trace in order of time
trial      the playground's work; a draft policy is compiled in a process of its own
report     the incident report
"""
