"""Marking a class: from the downloaded submissions to the gradebook and the feedback pages."""
