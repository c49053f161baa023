"""What `course.yml` decides: the published pages, the syllabus, the schedule and the calendar.

Every page's render imports `reading`, `catalogue`, `selection`, `links` and `sitewide`, so those
import pydantic, dateutil and icalendar only when they need them.
"""
