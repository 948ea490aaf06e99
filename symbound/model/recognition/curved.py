"""Replaced by `Ball.of_relation`."""

from symbound.model.sets.ball import Ball

round_set = Ball.of_relation
