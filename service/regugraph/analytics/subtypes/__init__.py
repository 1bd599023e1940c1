"""Regulator clusters, their activities, and the subtypes that those reveal."""
