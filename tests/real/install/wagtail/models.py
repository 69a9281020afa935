from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page


class HomePage(Page):
    subpage_types = ("home.Article",)


class Article(Page):
    date = models.DateField(null=True, blank=True)
    intro = models.CharField(max_length=250, blank=True)
    body = RichTextField(blank=True)
    content_panels = (*Page.content_panels, "date", "intro", "body")
    template = "home/home_page.html"
