"""Every route, one module for each topic. They are public: docs/routes.md describes them.

The topics are `pages`, `game`, `position`, `history`, `reports`, `camera`, `phone_camera`, `invitation`
and `owner`.
"""

from web.routes import camera, game, history, invitation, owner, pages, phone_camera, position, reports

BLUEPRINTS = tuple(
    module.routes
    for module in (camera, game, history, invitation, owner, pages, phone_camera, position, reports)
)
